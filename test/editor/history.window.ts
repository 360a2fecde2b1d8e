import { TestRepo } from "../support/repo";

export default () => ({
  open: TestRepo.create({
    "a.txt": "one\ntwo\nthree\n",
    "b.txt": "b\n",
    "c.txt": "c\n",
    ".agents/checkpoints.json": JSON.stringify({ autoSaveMinutes: 0.01 }),
  }).root,
});
