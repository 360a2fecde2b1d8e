import { join } from "node:path";
import { count } from "../base/text/words";
import { automaticFolderOf } from "../notes/locations";
import type { Project } from "../project/project";
import { readNoteCopies } from "../snapshots/open";
import { listSnapshotRefs, type SnapshotRef, worktreeNameOf, worktreeRootOf } from "../snapshots/refs";
import { checkpointOf } from "./catalog";
import type { Checkpoint } from "./model";
import { hasItsNote } from "./trash";

/** A checkpoint whose note is no longer here, read from the copy in its snapshot. It is never the latest. */
export type Recoverable = {
  readonly ref: SnapshotRef;
  /** `lost` is a note that went without us: cleaned away, or tracked on another branch. */
  readonly why: "lost" | "deleted" | "replaced";
  /** `why`, more exactly. `expired` is an automatic checkpoint past its limits. */
  readonly reason: TrashReason;
  /** It is not removed before this instant. Null for a lost note, which stays, and where nothing was promised. */
  readonly keptUntil: number | null;
  readonly checkpoint: Checkpoint;
};

export type TrashReason = "lost" | "deleted" | "pruned" | "replaced" | "finished" | "updated" | "expired";

/** In a few words, for a row. */
export const TRASH_REASONS: Readonly<Record<TrashReason, string>> = {
  lost: "note lost",
  deleted: "deleted",
  pruned: "pruned",
  replaced: "replaced by a save",
  finished: "task finished",
  updated: "before an update",
  expired: "old automatic",
};

/** Whether somebody may miss it. The rest live on in a newer version or in the archive, or were never asked for. */
export function isLoss({ reason }: Recoverable): boolean {
  return reason === "lost" || reason === "deleted" || reason === "pruned";
}

/** An automatic checkpoint in the trash. There are many, so a list shows them apart from the rest. */
export function isRetired({ why, checkpoint }: Recoverable): boolean {
  return why !== "lost" && checkpoint.automatic;
}

/** This worktree's, and those of worktrees that are gone, newest first. `live` is what the folders hold now. */
export async function listRecoverable(
  project: Project,
  live: readonly Checkpoint[],
  listing?: readonly SnapshotRef[],
): Promise<Recoverable[]> {
  const { repo } = project;
  if (!repo) return [];
  const refs = listing ?? (await listSnapshotRefs(repo));
  const named = new Set(live.map(({ note }) => note.state?.snapshot));
  const trashed = new Set(refs.filter(({ kind }) => kind === "trash").map(({ id }) => id));
  const isHere = ({ worktree }: SnapshotRef): boolean =>
    worktree === worktreeNameOf(repo) || worktreeRootOf(repo, worktree) === null;
  const isLost = (ref: SnapshotRef): boolean =>
    ref.kind === "saved" && !named.has(ref.id) && !trashed.has(ref.id) && !hasItsNote(repo, ref);
  const orphans = refs.filter((ref) => (ref.kind === "trash" || isLost(ref)) && isHere(ref));
  const copies = await readNoteCopies(repo, orphans);
  return orphans.flatMap((ref, index): Recoverable[] => {
    const path = ref.notePath;
    if (path === null) return [];
    const bytes = copies[index] ?? Buffer.alloc(0);
    const file = {
      path,
      absolutePath: join(project.root, path),
      inMainCheckout: false,
      automatic: path.startsWith(`${automaticFolderOf(project.settings)}/`),
      size: bytes.length,
      modifiedAt: ref.noteTime ?? ref.at,
    };
    const checkpoint = checkpointOf(file, bytes);
    const reason = reasonFor(ref, checkpoint);
    const why = reason === "lost" ? reason : REMOVALS.includes(reason) ? "deleted" : "replaced";
    return [{ ref, why, reason, keptUntil: ref.until ?? null, checkpoint }];
  });
}

const REMOVALS: readonly TrashReason[] = ["deleted", "pruned", "finished"];

function reasonFor({ kind, cause }: SnapshotRef, { automatic }: Checkpoint): TrashReason {
  if (kind === "saved") return "lost";
  if (cause === "deleted" || cause === "pruned" || cause === "finished" || cause === "updated") return cause;
  return automatic ? "expired" : "replaced";
}

/** For a project that lists no checkpoint, as after `git clean -x`. */
export async function describeLostNotes(project: Project): Promise<string | null> {
  const lost = (await listRecoverable(project, [])).filter(({ why }) => why === "lost").length;
  return lost > 0 ? `${count(lost, "lost note")} can be put back: run checkpoint recover.` : null;
}
