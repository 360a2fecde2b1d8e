import { join } from "node:path";
import { CheckpointError, throwIfCancelled } from "../../base/errors";
import { isAtOrBelow, isRepoPath } from "../../base/files/paths";
import { lstatOrNull } from "../../base/files/read";
import { nameSome } from "../../base/text/words";
import type { Project } from "../../project/project";
import { sameEntry } from "../../snapshots/content";
import { type DiskEntry, lookAtPaths, rawEntryOf, SUBMODULE_MODE } from "../../snapshots/disk";
import {
  decideLeftOut,
  describeReason,
  type LeftOut,
  type LeftOutReason,
  markEncrypted,
} from "../../snapshots/leave-out";
import { damagedSnapshot } from "../../snapshots/manifest";
import { isOwnFile } from "../../snapshots/own-files";
import type { Conflict, DesiredFile, Plan, Step } from "./model";
import { avoidObstacles } from "./obstacles";
import type { Planning } from "./planning";
import { sameStaged, stagedAt } from "./present";

type InspectedFile = DesiredFile & {
  readonly source: DiskEntry;
  readonly tracked: boolean;
  readonly encrypted?: boolean;
};

/**
 * Turns desired files into a plan. It reads every path from disk, whatever status says; drops what is already so; and leaves
 * alone, or refuses to overwrite, whatever a safety snapshot could not hold.
 */
export async function planFiles(planning: Planning, cause: string, desired: readonly DesiredFile[]): Promise<Plan> {
  const { project, present } = planning;
  const leftAlone: LeftOut[] = [];
  const unheld: LeftOut[] = [];
  const mayTouch = (file: InspectedFile, reason: LeftOutReason | undefined): boolean => {
    if (!reason) return true;
    const overwrites = file.work && (file.source.kind === "file" || file.source.kind === "unreadable");
    // A tracked secret that merely differs from HEAD is no reason to refuse everything else.
    const isPrivate = reason === "secret" || reason === "encrypted";
    const isRefused = overwrites && reason !== "repository" && (!isPrivate || file.work.form !== "committed");
    (isRefused ? unheld : leftAlone).push({ path: file.path, reason });
    return false;
  };
  // Each alone first, so that a huge file is never read; then the total of those that really change.
  const inspected = (await withEncrypted(planning, inspect(planning, desired))).filter((file) =>
    mayTouch(file, decideLeftOut(project.settings, [file]).get(file)),
  );
  const changes = await dropUnchanged(planning, inspected);
  const overTotal = decideLeftOut(
    project.settings,
    changes.filter(({ work }) => work !== undefined),
  );
  const allowed = changes.filter((step) => mayTouch(step, overTotal.get(step)));
  if (unheld.length > 0) throw cannotHold(project, unheld);

  const { steps, blocked } = avoidObstacles(project.root, present, allowed);
  const spared = new Set([...leftAlone.map(({ path }) => path), ...blocked]);
  const conflicts = [
    ...inspected.flatMap(({ path, conflict }): Conflict[] =>
      conflict && !spared.has(path) ? [{ path, kind: conflict }] : [],
    ),
    ...blocked.map((path): Conflict => ({ path, kind: "blocked" })),
  ];
  const { head, branch } = present;
  return { cause, head, branch, steps, conflicts, leftAlone, remarks: [], texts: [], unsaved: [], hasEditors: false };
}

function inspect({ project, present }: Planning, desired: readonly DesiredFile[]): InspectedFile[] {
  // A file that is gone cannot say who wrote it, but no snapshot holds a note of ours among its files.
  const isBroughtBack = ({ path, work }: DesiredFile): boolean =>
    work?.form === "raw" && /\.md$/i.test(path) && !lstatOrNull(join(project.root, path));
  const work = desired
    .filter((file) => !isOwnFile(project, file.path) || isBroughtBack(file))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const look = lookAtPaths(
    project.root,
    work.map(({ path }) => path),
  );
  const inHead = new Set(present.entries.filter(({ head }) => head).map(({ path }) => path));
  const submodules = new Set(present.entries.filter(({ isRepository }) => isRepository).map(({ path }) => path));
  for (const [path, { mode }] of present.index) if (mode === SUBMODULE_MODE) submodules.add(path);
  return work.map((file) => {
    const { path } = file;
    if (file.work && !isRepoPath(path))
      throw damagedSnapshot(`it names ${JSON.stringify(path)}, outside the working tree`);
    const isSubmodule = file.work?.mode === SUBMODULE_MODE || isAtOrBelow(path, submodules);
    const source: DiskEntry = isSubmodule
      ? { kind: "repository" }
      : file.work === undefined
        ? { kind: "absent" }
        : look(path);
    return { ...file, source, tracked: file.tracked || present.index.has(path) || inHead.has(path) };
  });
}

/** A snapshot of an earlier release may hold such a file. It is written where that overwrites nothing. */
async function withEncrypted({ scratch }: Planning, files: readonly InspectedFile[]): Promise<InspectedFile[]> {
  const isAsked = ({ work, source }: InspectedFile): boolean => source.kind === "file" || work?.form === "committed";
  const marked = await markEncrypted(scratch.repo, files.filter(isAsked));
  const encrypted = new Set(marked.filter((file) => file.encrypted).map(({ path }) => path));
  return files.map((file) => (encrypted.has(file.path) ? { ...file, encrypted: true } : file));
}

async function dropUnchanged(
  { present, scratch, signal }: Planning,
  desired: readonly InspectedFile[],
): Promise<(Step & InspectedFile)[]> {
  const checkedOut = await scratch.write(
    desired.flatMap(({ path, work, source }) =>
      work?.form === "committed" && source.kind === "file" ? [{ path, content: work }] : [],
    ),
  );
  const steps: (Step & InspectedFile)[] = [];
  for (const file of desired) {
    throwIfCancelled(signal);
    const { path, source } = file;
    const [entry, stagedBefore] = [await rawEntryOf(scratch.repo, source), stagedAt(present, path)];
    const workBefore = entry && source.kind === "file" ? { ...entry, permissions: source.permissions } : null;
    const after = (await rawEntryOf(scratch.repo, checkedOut.get(path))) ?? file.work;
    const sparseBefore = file.work !== undefined && !workBefore && present.index.get(path)?.skipsWorktree === true;
    const staysOutside = sparseBefore && file.work?.form === "committed";
    const work = sameEntry(after, workBefore) || staysOutside ? undefined : file.work;
    const staged = file.staged === undefined || sameStaged(file.staged, stagedBefore) ? undefined : file.staged;
    if (work !== undefined || staged !== undefined)
      steps.push({ ...file, work, staged, found: source, workBefore, stagedBefore, sparseBefore });
  }
  return steps;
}

function cannotHold({ settings }: Project, unheld: readonly LeftOut[]): CheckpointError {
  const reasons = [...new Set(unheld.map(({ reason }) => describeReason(settings, reason)))].join("; ");
  return new CheckpointError(
    "cannot-undo",
    `No file was changed, because ${nameSome(unheld.map(({ path }) => path))} would be overwritten and no safety snapshot can hold that: ${reasons}.`,
    "Move it away first, or choose other files.",
  );
}
