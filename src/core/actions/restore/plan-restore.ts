import { isAtOrBelow, isRepoPath } from "../../base/files/paths";
import { count, shortCommit } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { openSnapshot } from "../../checkpoints/snapshot-of";
import { isNotePath } from "../../notes/locations";
import { type Project, requireRepository } from "../../project/project";
import { SETTINGS_FILE } from "../../project/settings";
import { committed, raw, withScratch } from "../../snapshots/content";
import type { Manifest, SavedFile } from "../../snapshots/manifest";
import { readCommitChanges, readEntries } from "../../snapshots/saved-tree";
import { refuseUnknownPaths } from "./chosen-paths";
import type { DesiredFile, Plan } from "./model";
import { type GitState, readGitState, refuseDuringOperation, sameStaged } from "./present";
import { type Edit, replayEdits } from "./replay";
import { withoutSettingsFile } from "./settings-file";
import { spareProtected } from "./spare";
import { type Planning, stepsFor } from "./steps";

/**
 * `replace`: HEAD plus the saved edits. `keep-edits`: the files as they are, plus the saved edits. `exact`: the saved
 * files, whatever was committed since.
 */
export type RestoreMode = "replace" | "keep-edits" | "exact";

export type RestoreRequest = {
  readonly mode: RestoreMode;
  /** Files or folders, from the root. Absent means everything. */
  readonly paths?: readonly string[];
  /** The worktree has just been made for this, so it gets every saved file as if each had been named. */
  readonly isFork?: boolean;
};

export async function planRestore(
  project: Project,
  checkpoint: Checkpoint,
  request: RestoreRequest,
  signal?: AbortSignal,
): Promise<Plan> {
  const repo = requireRepository(project);
  refuseDuringOperation(repo);
  const { manifest } = await openSnapshot(project, checkpoint);
  const present = await readGitState(repo, signal);
  if (request.paths) await requireKnown(project, present, manifest, request.paths);
  const chosen = request.paths && new Set(request.paths);
  const isChosen = (path: string): boolean =>
    isRepoPath(path) && !isNotePath(project.settings, path) && (!chosen || isAtOrBelow(path, chosen));
  const plan = async (planning: Planning): Promise<Plan> => {
    const desired = await desiredFiles(planning, manifest, request.mode, isChosen);
    const isNamed = (path: string): boolean => request.isFork === true || chosen?.has(path) === true;
    const { allowed, spared } = await spareProtected(planning, manifest, desired, {
      paused: checkpoint.paused,
      isNamed,
    });
    const steps = await stepsFor(planning, allowed);
    const whole: Plan = {
      ...steps,
      cause: `restore of ${checkpoint.id}`,
      leftAlone: [...spared, ...steps.leftAlone],
      remarks: remarksOn(manifest, present, request.mode),
      unsaved: manifest.unsaved.filter(({ path }) => (path === null ? !chosen : isChosen(path))),
      closing: [],
    };
    return warnOfReplacedEdits(isNamed(SETTINGS_FILE) ? whole : withoutSettingsFile(whole), present, request.mode);
  };
  return withScratch(repo, (scratch) => plan({ project, present, scratch, signal }), { signal });
}

async function desiredFiles(
  { project, present, scratch }: Planning,
  manifest: Manifest,
  mode: RestoreMode,
  isChosen: (path: string) => boolean,
): Promise<DesiredFile[]> {
  const { repo } = scratch;
  const since = await readCommitChanges(repo, manifest.base, present.head);
  const saved = new Map(manifest.files.map((file) => [file.path, file]));
  const destinationOf = ({ path, work }: SavedFile): string => {
    const renamedTo = mode !== "exact" && work ? since.renames.get(path) : undefined;
    return renamedTo === undefined || saved.has(renamedTo) ? path : renamedTo;
  };
  const files = manifest.files.filter(({ path }) => isChosen(path) || isChosen(since.renames.get(path) ?? path));
  const destinations = new Set(files.map(destinationOf));
  const later = mode === "keep-edits" ? [] : present.entries.map(({ path }) => path);
  const others = [...new Set([...later, ...(mode === "exact" ? since.paths : [])])].filter(
    (path) => isChosen(path) && !destinations.has(path),
  );
  const paths = [...new Set([...files.map(({ path }) => path), ...destinations, ...others])];
  const base = await readEntries(repo, manifest.base, paths);
  const head = manifest.base === present.head ? base : await readEntries(repo, present.head, paths);
  const edits = files.map((file): Edit => {
    const path = destinationOf(file);
    return { saved: file, path, base: base.get(file.path) ?? null, head: head.get(path) ?? null };
  });
  const [commit, source] = mode === "exact" ? [manifest.base, base] : [present.head, head];
  const reverted = others.map(
    (path): DesiredFile => ({ path, work: committed(commit, source.get(path)), staged: head.get(path) ?? null }),
  );
  if (mode === "exact") return [...reverted, ...edits.map(exactly)];
  const deletedYetRenamed = files.flatMap(({ path, work }): DesiredFile[] => {
    const renamedTo = work === null ? since.renames.get(path) : undefined;
    return renamedTo === undefined || saved.has(renamedTo) ? [] : [{ path: renamedTo, conflict: "changed-since" }];
  });
  const keepEdits = mode === "keep-edits";
  const replay = { scratch, settings: project.settings, present, baseCommit: manifest.base, keepEdits };
  return [...reverted, ...deletedYetRenamed, ...(await replayEdits(replay, edits))];
}

function exactly({ path, saved, base, head }: Edit): DesiredFile {
  const wasStaged = saved.staged !== undefined && !sameStaged(saved.staged, base);
  return {
    path,
    work: saved.work === undefined ? undefined : raw(saved.work),
    staged: wasStaged ? saved.staged : head,
  };
}

async function requireKnown(
  project: Project,
  present: GitState,
  manifest: Manifest,
  paths: readonly string[],
): Promise<void> {
  const base = await readEntries(requireRepository(project), manifest.base, paths);
  const named = [...manifest.files, ...manifest.unsaved, ...manifest.leftOut, ...present.entries].map(
    ({ path }) => path ?? "",
  );
  refuseUnknownPaths(paths, [...named, ...base.keys(), ...present.index.keys()]);
}

/** "overwrite" alone does not tell a file that git has from one with work in it. */
function warnOfReplacedEdits(plan: Plan, present: GitState, mode: RestoreMode): Plan {
  const dirty = new Set(present.entries.map(({ path }) => path));
  const replaced = plan.steps.filter(
    ({ path, work, workBefore }) => work !== undefined && workBefore && dirty.has(path),
  );
  if (mode === "keep-edits" || replaced.length === 0) return plan;
  const remark = `This replaces your uncommitted changes to ${count(replaced.length, "file")}.`;
  return { ...plan, remarks: [...plan.remarks, remark] };
}

function remarksOn({ base, branch }: Manifest, present: GitState, mode: RestoreMode): string[] {
  const remarks: string[] = [];
  if (branch !== null && branch !== present.branch) {
    remarks.push(`It was saved on ${branch}, and ${present.branch ?? "a detached HEAD"} stays checked out.`);
  }
  if (base !== present.head) {
    const moved = `HEAD has moved${base === null ? "" : ` from ${shortCommit(base)}`}`;
    remarks.push(
      mode === "exact"
        ? `${moved}. The commits stay, and their changes are reverted in the working files.`
        : `${moved}, so the saved edits are merged into the new code.`,
    );
  }
  return remarks;
}
