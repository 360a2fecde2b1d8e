import type { TreeEntry } from "../../git/status";
import type { Settings } from "../../project/settings";
import { type Content, committed, raw, type Scratch, sameEntry } from "../../snapshots/content";
import { type DiskFile, lookAtPaths, SUBMODULE_MODE } from "../../snapshots/disk";
import { isTooLarge } from "../../snapshots/leave-out";
import type { SavedFile, Staged } from "../../snapshots/manifest";
import { mergeFile } from "./merge";
import type { DesiredFile } from "./model";
import { type GitState, isPlain, sameStaged, stagedAt } from "./present";

/** A saved edit, and the place where it now belongs. */
export type Edit = {
  readonly saved: SavedFile;
  /** Its path now, which differs when a commit has renamed the file. */
  readonly path: string;
  readonly base: TreeEntry | null;
  readonly head: TreeEntry | null;
};

export type Replay = {
  readonly scratch: Scratch;
  readonly settings: Settings;
  readonly present: GitState;
  /** The commit on which the edits were made. */
  readonly baseCommit: string | null;
  /** Merge into the files and the index as they are, rather than into HEAD. */
  readonly keepEdits: boolean;
};

/** Makes the saved edits again on top of what is there now: a three-way merge of each file and of its staged version. */
export async function replayEdits(replay: Replay, edits: readonly Edit[]): Promise<DesiredFile[]> {
  const mergeable = edits.filter(({ base, head }) => base?.mode !== SUBMODULE_MODE && head?.mode !== SUBMODULE_MODE);
  const work = await replayWork(replay, mergeable);
  const staged = await replayStaged(replay, mergeable);
  return edits.map((edit) => {
    const { path, saved } = edit;
    return work.has(edit) || staged.has(edit)
      ? { path, ...work.get(edit), ...staged.get(edit) }
      : { path, work: raw(saved.work) };
  });
}

async function replayWork(replay: Replay, edits: readonly Edit[]): Promise<Map<Edit, Partial<DesiredFile>>> {
  const { scratch, settings, present, baseCommit, keepEdits } = replay;
  const dirty = new Set(present.entries.map(({ path }) => path));
  const look = lookAtPaths(
    scratch.repo.root,
    edits.map(({ path }) => path),
  );
  const isAsCommitted = ({ path, head }: Edit): boolean => {
    const entry = present.index.get(path);
    const isHidden = entry
      ? entry.assumedUnchanged || entry.skipsWorktree
      : head === null && look(path).kind === "file";
    return !dirty.has(path) && !isHidden;
  };
  const isOutsideSparseTree = ({ path }: Edit): boolean =>
    present.index.get(path)?.skipsWorktree === true && look(path).kind === "absent";
  const usesDisk = (edit: Edit): boolean => keepEdits && !isAsCommitted(edit) && !isOutsideSparseTree(edit);
  const desired = new Map<Edit, Partial<DesiredFile>>();
  const contested: Edit[] = [];
  for (const edit of edits) {
    const found = look(edit.path);
    // What cannot be read cannot be merged; the plan then refuses to overwrite it.
    const isUnread = found.kind === "file" && isTooLarge(settings, found.size, present.index.has(edit.path));
    const isDirect = usesDisk(edit) ? isUnread : sameEntry(edit.base, edit.head);
    if (edit.saved.work === undefined) desired.set(edit, {});
    else if (isDirect) desired.set(edit, { work: raw(edit.saved.work) });
    else contested.push(edit);
  }
  const bases = await writeSide(scratch, contested, ({ base }) => committed(baseCommit, base));
  const saveds = await writeSide(scratch, contested, ({ saved }) => raw(saved.work));
  const heads = await writeSide(scratch, contested, (edit) =>
    usesDisk(edit) ? null : committed(present.head, edit.head),
  );
  for (const edit of contested) {
    const found = look(edit.path);
    const ours = usesDisk(edit) && found.kind === "file" ? found : heads.get(edit);
    const sides = { base: bases.get(edit), saved: saveds.get(edit), ours };
    const { take, conflict } = await mergeFile(scratch, sides, {}, edit.path);
    const unchanged = keepEdits ? undefined : committed(present.head, edit.head);
    const saved = raw(edit.saved.work);
    const work = take === "saved" ? saved : take === "ours" ? unchanged : { ...take, permissions: saved?.permissions };
    desired.set(edit, { work, conflict });
  }
  return desired;
}

/** A staged version that does not merge cleanly is not staged. The working file carries the conflict, if it has the edit. */
async function replayStaged(
  { scratch, present, keepEdits }: Replay,
  edits: readonly Edit[],
): Promise<Map<Edit, Partial<DesiredFile>>> {
  const oursOf = ({ path, head }: Edit): Staged => (keepEdits ? stagedAt(present, path) : head);
  const plain = (staged: Staged | undefined): Content | null => (isPlain(staged) ? raw(staged) : null);
  const desired = new Map<Edit, Partial<DesiredFile>>();
  const contested: Edit[] = [];
  for (const edit of edits) {
    const [ours, saved = edit.base] = [oursOf(edit), edit.saved.staged];
    const isUntouched = sameStaged(ours, edit.base);
    desired.set(edit, { staged: isUntouched ? saved : ours });
    if (!isUntouched && plain(ours) && plain(saved) && !sameStaged(saved, edit.base)) contested.push(edit);
  }
  const bases = await writeSide(scratch, contested, ({ base }) => raw(base));
  const saveds = await writeSide(scratch, contested, ({ saved }) => plain(saved.staged));
  const ours = await writeSide(scratch, contested, (edit) => plain(oursOf(edit)));
  for (const edit of contested) {
    const sides = { base: bases.get(edit), saved: saveds.get(edit), ours: ours.get(edit) };
    const { take, conflict } = await mergeFile(scratch, sides);
    if (conflict && sameEntry(edit.saved.work, edit.base))
      desired.set(edit, { ...desired.get(edit), conflict: "staged" });
    if (conflict || typeof take === "string" || take.form !== "merged") continue;
    desired.set(edit, { staged: { mode: take.mode, id: take.id }, stagedBytes: take.bytes });
  }
  return desired;
}

async function writeSide(
  scratch: Scratch,
  edits: readonly Edit[],
  contentOf: (edit: Edit) => Content | null,
): Promise<Map<Edit, DiskFile | undefined>> {
  const files = await scratch.write(
    edits.flatMap((edit) => {
      const content = contentOf(edit);
      return content ? [{ path: edit.path, content }] : [];
    }),
  );
  return new Map(edits.map((edit) => [edit, files.get(edit.path)]));
}
