import { DAY, MINUTE, momentOf } from "../../../src/core/base/text/time";
import { NO_WORDS } from "../../../src/core/notes/model";
import { renderNote } from "../../../src/core/notes/write/render";
import type { TestRepo } from "../../support/repo";
import { runProgram } from "./measure";
import { generatedPath } from "./repositories";

const FILES_IN_PLAY = 3;

/** Writes notes as a save would, a minute apart, spread evenly over that many of the repository's commits. */
export function writeNotes(repo: TestRepo, { notes, bases, files }: { notes: number; bases: number; files: number }) {
  const history = repo.git("rev-list", "--reverse", "HEAD").split("\n");
  const plans = Array.from({ length: notes }, (_, index) => ({
    base: history[Math.floor((Math.floor((index * bases) / notes) * history.length) / bases)],
    paths: Array.from({ length: FILES_IN_PLAY }, (_, step) =>
      generatedPath(((index * FILES_IN_PLAY + step) * 31) % files),
    ),
  }));
  const input = plans.flatMap(({ base, paths }) => paths.map((path) => `${base}:${path}\n`)).join("");
  const blobs = runProgram(repo.root, ["git", "cat-file", "--batch-check=%(objectname)"], { input })
    .toString()
    .split("\n");
  repo.write({ ".agents/checkpoints/.gitignore": "*\n" });
  plans.forEach(({ base, paths }, index) => {
    const savedAt = Date.now() - (notes - index) * MINUTE;
    const { text } = renderNote("agent-handoff", {
      title: `Task ${index}`,
      createdAt: momentOf(new Date(savedAt)),
      expiresAt: momentOf(new Date(savedAt + 30 * DAY)),
      author: null,
      kind: "snapshot",
      folder: ".agents/checkpoints",
      words: {
        ...NO_WORDS,
        goal: `Make part ${index} of the checkout survive a lost connection.`,
        next: ["Cover the retry with a test."],
        verified: ["The unit tests pass."],
        decisions: ["Retry three times, with growing pauses."],
      },
      observed: {
        branch: "main",
        baseCommit: base,
        inRepository: true,
        worktree: null,
        files: paths.map((path) => ({ path, line: 1, code: null })),
        changes: [],
        recentCommits: history.slice(0, 5).map((id, number) => ({ id, subject: `Change ${number}` })),
        remarks: [],
      },
      state: {
        savedAt,
        fingerprints: paths.map((path, step) => {
          const blob = blobs[index * FILES_IN_PLAY + step];
          return { path, recorded: blob, base: blob, line: 1 };
        }),
      },
    });
    repo.write({ [`.agents/checkpoints/task-${index}.md`]: text });
  });
  return repo;
}
