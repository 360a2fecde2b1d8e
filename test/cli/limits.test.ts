import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

const MEGABYTE = 1024 * 1024;
const start = () => TestRepo.create({ "a.txt": "a" });
const capped = (repo: TestRepo, ...args: string[]) =>
  checkpoint(repo.root, [...args, "--json"], { env: { NODE_OPTIONS: "--max-old-space-size=256" } });

test("a note of 1 MB is read, and one byte more is listed with the limit", () => {
  const opening = "# Large\n\n## Next step\n- Go on\n\n## Log\n";
  const note = opening + "a line of a long log\n".repeat(MEGABYTE).slice(0, MEGABYTE - opening.length);
  const repo = start().write({ "HANDOFF.md": note });
  expect(capped(repo, "show").json).toMatchObject({ nextStep: "Go on", problems: [] });
  repo.write({ "HANDOFF.md": `${note}x` });
  const problems = [{ code: "too-large", message: expect.stringContaining("1 MB") }];
  expect(capped(repo, "list").json).toMatchObject([{ nextStep: null, problems }]);
});

test("10,000 checkpoints are listed, and past that the limit is named", () => {
  const repo = start();
  const note = repo.read(capped(repo, "save", "--file", "a.txt").json.path);
  const copy = (n: number) => repo.write({ [`.agents/checkpoints/copy-${n}.md`]: note });
  for (let n = 1; n < 10_000; n++) copy(n);
  const full = capped(repo, "list");
  expect([full.json.length, full.stderr]).toEqual([10_000, ""]);
  copy(10_000);
  const over = capped(repo, "list");
  expect([over.json.length, over.stderr]).toEqual([10_000, expect.stringMatching(/10,000.*leaves out 1\./)]);
}, 600_000);

test("an untracked file of 10 MB is kept, and one byte more is named", () => {
  const repo = start().write({ "fits.bin": Buffer.alloc(10 * MEGABYTE), "over.bin": Buffer.alloc(10 * MEGABYTE + 1) });
  const { notices } = capped(repo, "save").json;
  expect(notices).toContainEqual({ code: "left-out-too-large", message: expect.stringMatching(/10.*: over\.bin\.$/) });
  repo.write({ "fits.bin": null });
  capped(repo, "restore", "--yes");
  expect(repo.read("fits.bin").length).toBe(10 * MEGABYTE);
});

test("a snapshot holds 200 MB, and names the file that would go past it", () => {
  const repo = start();
  for (let n = 0; n < 20; n++) repo.write({ [`part-${n}.bin`]: Buffer.alloc(10 * MEGABYTE, n) });
  const leftOut = () => capped(repo, "save").json.notices.filter(({ code }) => code.startsWith("left-out"));
  expect(leftOut()).toEqual([]);
  repo.write({ "one-more.txt": "x" });
  expect(leftOut()).toEqual([
    { code: "left-out-over-total", message: expect.stringMatching(/200 MB.*: part-\d+\.bin\.$/) },
  ]);
}, 600_000);

test("16 forks are made at once, and 17 are refused", () => {
  const repo = start();
  capped(repo, "save");
  expect(capped(repo, "fork", "--count", "17")).toMatchObject({ status: 2, stderr: expect.stringContaining("16") });
  expect(capped(repo, "fork", "--count", "16", "--into", new TestRepo().root).status).toBe(0);
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(17);
});

test("2,000 changed files are in play, and with one more the checkpoint is not called fresh", () => {
  const repo = start().write(Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`new/${n}.txt`, `${n}`])));
  expect(capped(repo, "save", "--no-snapshot").json.freshness.verdict).toBe("fresh");
  repo.write({ "new/last.txt": "last" });
  expect(capped(repo, "save", "--no-snapshot").json.freshness).toMatchObject({
    verdict: "unknown",
    reasons: [{ code: "cannot-tell" }],
  });
});
