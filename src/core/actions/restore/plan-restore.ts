import { isAtOrBelow, isRepoPath } from "../../base/files/paths";
import { count } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { openSnapshot } from "../../checkpoints/snapshot-of";
import type { Project } from "../../project/project";
import { SETTINGS_FILE } from "../../project/settings";
import { committed, raw } from "../../snapshots/content";
import type { LeftOut } from "../../snapshots/leave-out";
import type { HeadSwitch, Manifest, SavedFile, SavedText } from "../../snapshots/manifest";
import { readUnsaved } from "../../snapshots/open";
import { type CommitChanges, readCommitChanges, readContents, readEntries } from "../../snapshots/saved-tree";
import { refuseUnknownPaths } from "./chosen-paths";
import { describeMove, planSwitch, refuseBlockedSwitch, withoutHooks } from "./head-move";
import type { DesiredFile, Plan } from "./model";
import { restorableIn } from "./notes";
import { type Planning, unsavedNow, withPlanning } from "./planning";
import { type GitState, sameStaged } from "./present";
import { type Edit, replayEdits } from "./replay";
import { withoutSettingsFile } from "./settings-file";
import { spareProtected } from "./spare";
import { planFiles } from "./steps";
import { type DesiredText, type DesiredTexts, spareEditedFiles, withTexts } from "./texts";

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
  /** For a received checkpoint: first go to its branch, which is created or fast-forwarded as needed. */
  readonly switches?: boolean;
};

export async function planRestore(
  project: Project,
  checkpoint: Checkpoint,
  request: RestoreRequest,
  signal?: AbortSignal,
): Promise<Plan> {
  return withPlanning(request.switches ? withoutHooks(project) : project, signal, async (planning) => {
    const { present, scratch } = planning;
    const move = request.switches ? await planSwitch(planning.project, checkpoint, present) : null;
    if (!move) return planOnto(planning, checkpoint, request);
    const edited = [...present.entries, ...unsavedNow(planning)].flatMap(({ path }) => path ?? []);
    await refuseBlockedSwitch(scratch.repo, move, edited);
    const plan = await planOnto(await asAfter(planning, move), checkpoint, request);
    return { ...plan, move, remarks: [await describeMove(scratch.repo, move), ...plan.remarks] };
  });
}

/** What git will know once the switch is made. No uncommitted change is among the files that it brings. */
async function asAfter(planning: Planning, { from, to }: HeadSwitch): Promise<Planning> {
  const { present, scratch } = planning;
  const { paths } = await readCommitChanges(scratch.repo, from.commit, to.commit);
  const [index, brought] = [new Map(present.index), await readEntries(scratch.repo, to.commit, paths)];
  for (const path of paths) {
    const entry = brought.get(path);
    if (entry) index.set(path, { assumedUnchanged: false, skipsWorktree: false, ...index.get(path), ...entry });
    else index.delete(path);
  }
  const arriving = new Map(paths.map((path) => [path, committed(to.commit, brought.get(path))]));
  return { ...planning, arriving, present: { ...present, index, head: to.commit, branch: to.branch } };
}

async function planOnto(planning: Planning, checkpoint: Checkpoint, request: RestoreRequest): Promise<Plan> {
  const { mode, paths } = request;
  const { project, present, scratch } = planning;
  const { manifest } = await openSnapshot(project, checkpoint);
  if (paths) await requireKnown(planning, manifest, paths);
  const chosen = paths && new Set(paths);
  const isNamed = (path: string): boolean => request.isFork === true || chosen?.has(path) === true;
  const isRestorable = restorableIn(project, present, manifest);
  const isChosen = (path: string): boolean =>
    isRepoPath(path) && (!chosen || isAtOrBelow(path, chosen)) && (isNamed(path) || isRestorable(path));
  const since = await readCommitChanges(scratch.repo, manifest.base, present.head);
  const desired = await desiredFiles(planning, manifest, since, mode, isChosen);
  const sparing = { paused: checkpoint.paused, savedAt: checkpoint.instant, isNamed };
  const { allowed, spared } = await spareProtected(planning, manifest, desired, sparing);
  const kept = mode === "keep-edits" ? spareEditedFiles(planning, allowed) : allowed;
  const files = await planFiles(planning, `restore of ${checkpoint.id}`, kept);
  const unseen = (present.unreadable ?? []).filter(isChosen).map((path): LeftOut => ({ path, reason: "unreadable" }));
  const whole: Plan = {
    ...files,
    leftAlone: [...spared, ...files.leftAlone, ...(mode === "keep-edits" ? [] : unseen)],
    remarks: remarksOn(manifest, present, mode),
    unsaved: manifest.unsaved.filter(({ path }) =>
      path === null ? !chosen : isChosen(path) || isChosen(since.renames.get(path) ?? path),
    ),
  };
  const plan = isNamed(SETTINGS_FILE) ? whole : withoutSettingsFile(whole);
  // What the save could not hold, or the restore must leave on disk, it leaves in the editor too.
  const passed = new Set([...manifest.leftOut, ...plan.leftAlone].map(({ path }) => path));
  const texts: DesiredTexts = {
    saved: await typedTexts(planning, manifest, plan.unsaved, mode === "exact" ? null : since),
    replaces: ({ path }) => mode !== "keep-edits" && path !== null && isChosen(path) && !isAtOrBelow(path, passed),
  };
  return warnOfReplacedEdits(await withTexts(planning, plan, texts), present, mode);
}

/** With `since`, each text follows its file's rename, and is merged like a saved edit. */
async function typedTexts(
  { scratch: { repo }, editors }: Planning,
  manifest: Manifest,
  chosen: readonly SavedText[],
  since: CommitChanges | null,
): Promise<DesiredText[]> {
  const texts = editors === null ? [] : await readUnsaved(repo, chosen);
  if (!since) return texts;
  const files = await readContents(
    repo,
    manifest,
    texts.flatMap(({ path }) => path ?? []),
  );
  const taken = new Set([...manifest.files, ...manifest.unsaved].map(({ path }) => path));
  return texts.map((text) => {
    if (text.path === null) return text;
    const renamedTo = since.renames.get(text.path);
    const path = renamedTo === undefined || taken.has(renamedTo) ? text.path : renamedTo;
    return { ...text, path, over: files.get(text.path) };
  });
}

async function desiredFiles(
  { project, present, scratch }: Planning,
  manifest: Manifest,
  since: CommitChanges,
  mode: RestoreMode,
  isChosen: (path: string) => boolean,
): Promise<DesiredFile[]> {
  const { repo } = scratch;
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

async function requireKnown(planning: Planning, manifest: Manifest, paths: readonly string[]): Promise<void> {
  const { present, scratch } = planning;
  const base = await readEntries(scratch.repo, manifest.base, paths);
  const named = [
    ...manifest.files,
    ...manifest.unsaved,
    ...manifest.leftOut,
    ...present.entries,
    ...unsavedNow(planning),
  ].map(({ path }) => path ?? "");
  refuseUnknownPaths(paths, [...named, ...base.keys(), ...present.index.keys()]);
}

/** "overwrite" alone does not tell a file that git has from one with work in it. */
function warnOfReplacedEdits(plan: Plan, present: GitState, mode: RestoreMode): Plan {
  const dirty = new Set(present.entries.map(({ path }) => path));
  const replaced = new Set(
    [
      ...plan.steps.filter(({ path, work, workBefore }) => work !== undefined && workBefore && dirty.has(path)),
      ...plan.texts.filter(({ before }) => before !== null),
    ].map(({ path }) => path),
  );
  if (mode === "keep-edits" || replaced.size === 0) return plan;
  const remark = `This replaces your uncommitted changes to ${count(replaced.size, "file")}.`;
  return { ...plan, remarks: [...plan.remarks, remark] };
}

function remarksOn({ base, branch }: Manifest, present: GitState, mode: RestoreMode): string[] {
  const remarks: string[] = [];
  if (branch !== null && branch !== present.branch) {
    remarks.push(`It was saved on ${branch}, and ${present.branch ?? "a detached HEAD"} stays checked out.`);
  }
  if (base !== present.head) {
    remarks.push(
      mode === "exact"
        ? "HEAD has moved since. The commits stay, and their changes are reverted in the working files."
        : "HEAD has moved since, so the saved edits are merged into the new code.",
    );
  }
  return remarks;
}
