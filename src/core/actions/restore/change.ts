import type { Project } from "../../project/project";
import type { Content, Scratch } from "../../snapshots/content";
import { type DiskFile, lookAtPaths } from "../../snapshots/disk";
import type { Staged } from "../../snapshots/manifest";
import { type MergeStyle, mergeFile } from "./merge";
import type { DesiredFile, Plan } from "./model";
import { type Planning, withPlanning } from "./planning";
import { sameStaged, stagedAt } from "./present";
import { planFiles } from "./steps";
import { spareEditedFiles, withTexts } from "./texts";

/** Null is no file. */
export type FileChange = {
  readonly path: string;
  readonly base: Content | null;
  readonly wanted: Content | null;
  /** The index gets `wanted` if it holds exactly `base`, and otherwise stays. */
  readonly staged?: { readonly base: Staged; readonly wanted: Staged };
};

export type Change = {
  /** Completes "Undo the …". */
  readonly cause: string;
  /** A path may come several times. Its changes are then made one after another. */
  readonly files: readonly FileChange[];
  readonly remarks?: readonly string[];
  /** Names the wanted side in conflict markers. */
  readonly label?: string;
};

/** Makes a change again, by a three-way merge into the files and the unsaved text as they are. */
export function planChange(project: Project, change: Change, signal?: AbortSignal): Promise<Plan> {
  return withPlanning(project, signal, async (planning) => {
    const style = { saved: change.label, joinsTouching: true };
    const desired = spareEditedFiles(planning, await mergeChanges(planning, change.files, style));
    const plan = await planFiles(planning, change.cause, desired);
    const remarks = change.remarks ?? [];
    return withTexts(planning, { ...plan, remarks }, { saved: [], replaces: () => false, style });
  });
}

/** What the changes so far have made of a path, and that as a real file. */
type Result = { readonly desired: DesiredFile; readonly file: DiskFile | undefined };

async function mergeChanges(
  planning: Planning,
  changes: readonly FileChange[],
  style: MergeStyle,
): Promise<DesiredFile[]> {
  const { project, present, scratch } = planning;
  const look = lookAtPaths(
    project.root,
    changes.map(({ path }) => path),
  );
  const results = new Map<string, Result>();
  for (const round of inRounds(changes)) {
    const [bases, wanteds] = [await writeSide(scratch, round, "base"), await writeSide(scratch, round, "wanted")];
    for (const { path, wanted, staged } of round) {
      const found = look(path);
      const { desired, file: ours }: Result = results.get(path) ?? {
        desired: { path },
        file: found.kind === "file" ? found : undefined,
      };
      const saved = wanteds.get(path);
      const { take, conflict } = await mergeFile(scratch, { base: bases.get(path), saved, ours }, style, path);
      const index = desired.staged === undefined ? stagedAt(present, path) : desired.staged;
      const next: DesiredFile = {
        ...desired,
        staged: staged && sameStaged(index, staged.base) ? staged.wanted : desired.staged,
        conflict: conflict === "deleted-since" ? "stays-deleted" : (conflict ?? desired.conflict),
      };
      if (take === "ours" || conflict === "deleted-since") results.set(path, { desired: next, file: ours });
      else if (take === "saved") results.set(path, { desired: { ...next, work: wanted }, file: saved });
      else
        results.set(path, {
          desired: { ...next, work: take },
          file: (await scratch.write([{ path, content: take }])).get(path),
        });
    }
  }
  return [...results.values()].map(({ desired }) => desired);
}

/** Each path's first change, then each one's second, and so on. A round's files are unpacked together. */
function inRounds(changes: readonly FileChange[]): FileChange[][] {
  const rounds: FileChange[][] = [];
  const seen = new Map<string, number>();
  for (const change of changes) {
    const round = seen.get(change.path) ?? 0;
    seen.set(change.path, round + 1);
    rounds[round] ??= [];
    rounds[round].push(change);
  }
  return rounds;
}

function writeSide(
  scratch: Scratch,
  changes: readonly FileChange[],
  side: "base" | "wanted",
): Promise<Map<string, DiskFile>> {
  return scratch.write(changes.flatMap(({ path, [side]: content }) => (content ? [{ path, content }] : [])));
}
