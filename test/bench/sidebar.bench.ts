import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { saveCheckpoint } from "../../src/core/actions/save/save";
import { DAY, MINUTE } from "../../src/core/base/text/time";
import { openProject } from "../../src/core/project/project";
import { LiveProject } from "../../src/vscode/shell/live-project";
import { branchRows } from "../../src/vscode/tree/branch-rows";
import { NOTHING_LOADED } from "../../src/vscode/tree/extras";
import {
  activationMilliseconds,
  countDuring,
  NO_AUTOMATIC_SAVES,
  openFolders,
  projectAt,
  settled,
  workspace,
} from "../editor/support/sidebar";
import { removeTemporaryFolders, type TestRepo, temporaryFolder } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { generatedPath, generatedRepository } from "./support/repositories";

const FILES = 5000;

export default async function measure(): Promise<Figure[]> {
  const [few, many] = [await withCheckpoints(10), await withCheckpoints(1000)];
  const time = await medians({ few: firstRows(few), many: firstRows(many) });
  await Promise.all(unfinished.splice(0));

  const { node } = await medians({ node: () => runProgram(few.root, ["node", "-e", ""]) });

  // The first change of folders makes the editor load extensions of its own, which is no pause of ours.
  await openFolders(temporaryFolder());
  await settled(5000);
  const pauses = monitorEventLoopDelay({ resolution: 1 });
  pauses.enable();
  const started = performance.now();
  await openFolders(many.root);
  await vscode.commands.executeCommand("checkpoints.list.focus");
  const open = await projectAt(many.root);
  const load = performance.now() - started;
  await settled();
  pauses.disable();

  const notesBefore = new Set(open.state.checkpoints.map(({ note }) => note));
  await countDuring(workspace.onDidRefresh, () => appendFileSync(open.state.latest.absolutePath, "\n"));
  const reread = open.state.checkpoints.filter(({ note }) => !notesBefore.has(note)).length;
  if (reread === 0) throw new Error("The changed note was not noticed.");

  const everyFile = Array.from({ length: FILES }, (_, index) => [generatedPath(index), "rewritten\n"]);
  many.git("checkout", "-q", "-b", "rewrite");
  many.commit("Rewrite every file", Object.fromEntries(everyFile));
  await settled(5000);
  const refreshes = await countDuring(workspace.onDidRefresh, async () => {
    await gitInBackground(many, "checkout", "-q", "main");
    await settled(5000);
  });
  if (open.state.status.branch !== "main") throw new Error("The checkout was not noticed.");

  // Longer than a turn of the clock that moves the ages.
  const idle = await countDuring(workspace.onDidRunGit, () => delay(MINUTE + 5000));
  await openFolders();
  removeTemporaryFolders();
  const baseline = { name: "starting bare node", value: node };
  return [
    { name: "Activation", value: activationMilliseconds, baseline, target: { atMost: 1 } },
    {
      name: "Longest pause of the extension host while 1,000 checkpoints load",
      value: pauses.max / 1e6,
      baseline: { name: "the whole load", value: load },
      target: { atMost: 0.1 },
    },
    {
      name: "The tree's first rows, 1,000 checkpoints",
      value: time.many,
      baseline: { name: "10 checkpoints", value: time.few },
      target: { atMost: 2 },
    },
    { name: "Notes read again when 1 of 1,000 changes", value: reread, unit: "", target: { atMost: 1 } },
    { name: "Refreshes for a checkout of 5,000 files", value: refreshes, unit: "", target: { atMost: 5 } },
    { name: "Git processes in an idle minute", value: idle, unit: "", target: { atMost: 0 } },
  ];
}

/** One real note for each of ten commits, copied to the number wanted with times of their own. */
async function withCheckpoints(total: number) {
  const repo = generatedRepository({ files: FILES, commits: 200 }, `sidebar-${total}`).write(NO_AUTOMATIC_SAVES);
  const project = await openProject(repo.root);
  const originals = [];
  for (let back = 0; back < 10; back++) {
    repo.git("checkout", "-q", "--detach", `main~${back * 20}`);
    const files = [0, 1, 2].map((step) => ({ path: generatedPath(back * 100 + step), line: 1 }));
    const request = { title: "Task", words: { next: ["Go on"] }, files, snapshot: false, continues: null };
    const { checkpoint } = await saveCheckpoint(project, request);
    originals.push(repo.read(checkpoint.path));
    repo.write({ [checkpoint.path]: null });
  }
  repo.git("checkout", "-q", "main");
  for (let index = 0; index < total; index++) {
    const time = new Date(Date.now() - (index / total) * DAY).toISOString().slice(0, 19).replace("T", " ");
    const text = originals[index % originals.length]
      .replace(/^created_at: .*$/m, `created_at: ${time} +0000`)
      .replace(/^branch: .*$/m, "branch: main");
    repo.write({ [`.agents/checkpoints/task-${index}.md`]: text });
  }
  return repo;
}

const unfinished: Promise<unknown>[] = [];

/** From opening the project to its first rows with verdicts, with nothing cached. The rest is left to finish untimed. */
function firstRows(repo: TestRepo) {
  const run = async () => {
    const project = await openProject(repo.root);
    const { state, firstRows } = await new Promise<LiveProject>((shown, onFailure) => {
      const open = new LiveProject(project, { onFirstRows: shown, onRefresh: shown, onHeadChange() {}, onFailure });
      unfinished.push(open.refresh().then(() => open.dispose(), onFailure));
    });
    if (branchRows({ project }, state ?? firstRows, NOTHING_LOADED)[0].children().length < 10)
      throw new Error("Rows are missing.");
  };
  return { before: () => Promise.all(unfinished.splice(0)), run };
}

/** A blocking call would hold back the very events that are being counted. */
function gitInBackground(repo: TestRepo, ...args: string[]) {
  return promisify(execFile)("git", args, { cwd: repo.root });
}
