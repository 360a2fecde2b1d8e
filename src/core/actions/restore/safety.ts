import type { TextChange } from "../../editors/window-client";
import { blobId } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { type Project, requireRepository } from "../../project/project";
import { type DiskFile, lookAtPaths, rawEntryOf } from "../../snapshots/disk";
import { decideLeftOut, markEncrypted } from "../../snapshots/leave-out";
import { MANIFEST_VERSION, type Manifest, type SavedText } from "../../snapshots/manifest";
import { listSnapshotRefs, refName, type SnapshotRef, worktreeNameOf } from "../../snapshots/refs";
import { SnapshotWriter } from "../../snapshots/store";
import { newSnapshotId } from "../../snapshots/take";
import { withPlainEnds } from "./merge-text";
import { changedPaths, type Plan } from "./model";

/** This worktree's safety snapshots, newest first. */
export async function listUndoPoints(repo: Repository): Promise<SnapshotRef[]> {
  const refs = await listSnapshotRefs(repo);
  return refs.filter(({ kind, worktree }) => kind === "safety" && worktree === worktreeNameOf(repo));
}

/** How a safety snapshot knows text that the operation wrote, whichever line ends the editor gave it. */
export function writtenId(repo: Repository, text: string): string {
  return blobId(repo, Buffer.from(withPlainEnds(text)));
}

/**
 * Stores what the plan would replace, read from disk, and gives the ref's name. Null, with no ref, when a file is no
 * longer what the plan saw. `ready` has the files that are about to take their places.
 */
export async function takeSafetySnapshot(
  project: Project,
  plan: Plan,
  ready: ReadonlyMap<string, DiskFile>,
  signal?: AbortSignal,
): Promise<string | null> {
  const repo = requireRepository(project);
  const writer = new SnapshotWriter(repo, signal);
  const replaced = plan.steps.flatMap(({ work, found, workBefore }) =>
    work !== undefined && found.kind === "file" ? [{ found, id: workBefore?.id }] : [],
  );
  const beneath = await filesBeneathTexts(project, plan);
  const ids = await writer.addFiles([...replaced.map(({ found }) => found), ...beneath.map(({ source }) => source)]);
  if (replaced.some(({ found, id }) => ids.get(found) !== id)) return null;
  // The index is about to name these, and this saves a process.
  for (const { stagedBytes } of plan.steps) if (stagedBytes) writer.addBytes(stagedBytes);
  // A committed version gets another id on disk, where line ends and filters apply.
  const onDisk = new Map<string, string | undefined>();
  for (const { path, work } of plan.steps) {
    const file = work?.form === "committed" ? ready.get(path) : undefined;
    if (file) onDisk.set(path, (await rawEntryOf(repo, file))?.id);
  }

  const manifest: Manifest = {
    version: MANIFEST_VERSION,
    base: plan.head,
    branch: plan.branch,
    files: [
      ...plan.steps.map(({ path, work, staged, workBefore, stagedBefore, sparseBefore }) => ({
        path,
        work: work === undefined ? undefined : workBefore,
        staged: staged === undefined ? undefined : stagedBefore,
        left: work ? (onDisk.get(path) ?? work.id) : work,
        sparse: (work && sparseBefore) || undefined,
      })),
      ...beneath.map(({ path, source }) => {
        const id = ids.get(source) ?? "";
        return { path, work: { mode: source.mode, id, permissions: source.permissions }, left: id };
      }),
    ],
    unsaved: textsOf(plan.texts, "before", (text) => writer.addBytes(Buffer.from(text))),
    written: textsOf(plan.texts, "after", (text) => writtenId(repo, text)),
    leftOut: [],
    exclude: "",
    pause: plan.pause,
    move: plan.move,
  };
  // Undo takes the newest, so the order must hold even if the clock stands still or goes back.
  const [previous] = await listUndoPoints(repo);
  const at = Math.max(project.now().getTime(), (previous?.at ?? 0) + 1);
  const label = {
    worktree: worktreeNameOf(repo),
    at,
    notePath: null,
    edits: changedPaths(plan).length,
    cause: plan.cause,
  };
  const ref = refName("safety", newSnapshotId());
  await writer.commit([{ ref, label, note: null, holds: manifest }]);
  return ref;
}

/** The files that only get unsaved text. It may be saved over them before the undo, as with Auto Save. */
async function filesBeneathTexts(
  project: Project,
  { steps, texts }: Plan,
): Promise<{ path: string; source: DiskFile }[]> {
  const planned = new Set(steps.map(({ path }) => path));
  const look = lookAtPaths(project.root, []);
  const found = texts.flatMap(({ path, after }) => {
    if (path === null || after === null || planned.has(path)) return [];
    const source = look(path);
    return source.kind === "file" ? [{ path, source, tracked: true }] : [];
  });
  const files = await markEncrypted(requireRepository(project), found);
  const leftOut = decideLeftOut(project.settings, files);
  return files.filter((file) => !leftOut.has(file));
}

function textsOf(
  changes: readonly TextChange[],
  side: "before" | "after",
  idOf: (text: string) => string,
): SavedText[] {
  return changes.flatMap(({ path, name, language, [side]: text }) =>
    text === null ? [] : [{ path, name, language, id: idOf(text) }],
  );
}
