import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { saveCheckpoint } from "../../src/core/actions/save";
import { sendCheckpoint } from "../../src/core/actions/send";
import { openProject } from "../../src/core/project/project";
import { removeTemporaryFolders, TestRepo } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { generatedPath, generatedRepository } from "./support/repositories";

const [FILES, EDITS, ROUNDS] = [100_000, 10, 9];

export default async function measure(): Promise<Figure[]> {
  const repo = generatedRepository({ files: FILES });
  const [start, remote] = [repo.head(), new TestRepo()];
  try {
    remote.git("clone", "-q", "--bare", repo.root, ".");
    remote.git("config", "receive.unpackLimit", "1");
    repo.git("config", "user.email", "bench@example.invalid");
    const project = await openProject(repo.root);
    const edit = (text: string) =>
      repo.write(
        Object.fromEntries(
          Array.from({ length: EDITS }, (_, index) => [
            generatedPath((index * FILES) / EDITS),
            `// ${text}, ${index}\n`.repeat(40),
          ]),
        ),
      );
    // Each round has work that the remote has not seen.
    const [checkpoints, commits] = [[], []];
    for (let round = 0; round < ROUNDS + 3; round++) {
      edit(`sent ${round}`);
      checkpoints.push((await saveCheckpoint(project, { title: `Round ${round}` })).checkpoint);
      commits.push(
        repo.git("commit-tree", "-p", start, "-m", "Edits", `${edit(`pushed ${round}`).git("stash", "create")}^{tree}`),
      );
    }
    const url = `file://${remote.root}`;
    const send = () => sendCheckpoint(project, checkpoints.pop(), { remote: url, agree: async () => true });
    const before = bytesOfPacks(remote);
    await send();
    const moved = (bytesOfPacks(remote) - before) / 1000;
    const push = () => runProgram(repo.root, ["git", "push", "-q", url, `+${commits.pop()}:refs/heads/pushed`]);
    const times = await medians({ send, push }, ROUNDS);
    return [
      { name: "Bytes that sending 10 edits of 100,000 files moves", value: moved, unit: "kB", target: { atMost: 100 } },
      {
        name: "Sending them",
        value: times.send,
        baseline: { name: "git push of one such commit", value: times.push },
        target: { atMost: 3 },
      },
    ];
  } finally {
    repo.git("config", "--unset", "user.email");
    removeTemporaryFolders();
  }
}

function bytesOfPacks({ root }: TestRepo) {
  const folder = join(root, "objects", "pack");
  return readdirSync(folder).reduce(
    (sum, name) => sum + (name.endsWith(".pack") ? statSync(join(folder, name)).size : 0),
    0,
  );
}
