import { MINUTE } from "../../../src/core/base/text/time";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { openProject } from "../../../src/core/project/project";
import { listSnapshotRefs } from "../../../src/core/snapshots/refs";
import { TestRepo } from "../../support/repo";

/** A repository, and a project on it whose clock moves only when told to. */
export async function clockedProject(settings?: object) {
  const files = { "a.ts": "one\n", "b.ts": "two\n" };
  const repo = TestRepo.create(settings ? { ...files, ".agents/checkpoints.json": JSON.stringify(settings) } : files);
  let time = Math.ceil(Date.now() / 1000) * 1000;
  let processes = 0;
  const project = await openProject(repo.root, { now: () => new Date(time), onGitRun: () => processes++ });
  let edits = 0;
  return {
    repo,
    project,
    pass: (milliseconds = MINUTE) => {
      time += milliseconds;
    },
    edit: () => repo.write({ "a.ts": `edit ${++edits}\n` }),
    all: () => listCheckpoints(project),
    refs: async (kind?: string) => (await listSnapshotRefs(project.repo)).filter((ref) => !kind || ref.kind === kind),
    processes: () => processes,
  };
}

export function unsaved(text: string, path: string | null = "a.ts") {
  const state = { layout: null, groups: [], activeGroup: 0, breakpoints: [], terminals: [] };
  return { state, errors: [], unsaved: [{ path, name: path ?? "Untitled-1", language: "plaintext", text }] };
}
