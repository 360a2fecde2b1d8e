import { CheckpointError } from "../../base/errors";
import { nameSome, shortCommit } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { snapshotRefOf } from "../../checkpoints/snapshot-of";
import { deleteCheckpoints, removeNoteFile } from "../../checkpoints/trash";
import { readStatus, type Status } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import { latestOn } from "../../select/rule";
import { decideLeftOut, describeReason } from "../../snapshots/leave-out";
import { fileCandidates } from "../../snapshots/take";
import { saveCheckpoint } from "../save/save";
import { openFork } from "./find";
import { type Holdings, holdingsOf } from "./holdings";
import type { Fork } from "./marker";

/** The part of a fork's work that the Trash cannot take, in words. */
export async function unstorableIn(project: Project, fork: Fork, { edited, obstacles }: Holdings): Promise<string[]> {
  if (edited.length === 0) return [...obstacles];
  const there = openFork(project, fork);
  const candidates = await fileCandidates(there, await readStatus(requireRepository(there)));
  const reasons = decideLeftOut(there.settings, candidates);
  const byPath = new Map(candidates.map((candidate) => [candidate.path, reasons.get(candidate)]));
  const groups = new Map<string, string[]>();
  for (const path of edited) {
    const reason = byPath.get(path);
    if (byPath.has(path) && !reason) continue;
    const why = reason ? describeReason(there.settings, reason) : "not seen by a snapshot";
    groups.set(why, [...(groups.get(why) ?? []), path]);
  }
  return [...[...groups].map(([why, paths]) => `${nameSome(paths, 8)} (${why})`), ...obstacles];
}

/** Puts a fork's edits and commits in the Trash, as a checkpoint for each line of commits. */
export async function trashWork(project: Project, fork: Fork, holdings: Holdings): Promise<Checkpoint[]> {
  const stored: Checkpoint[] = [];
  let rest = holdings;
  if (!fork.isGone) {
    const there = openFork(project, fork);
    const status = await readStatus(requireRepository(there));
    const checkpoint = await store(
      there,
      `Discarded ${fork.branch}`,
      status,
      latestOn(holdings.checkpoints, status.branch),
    );
    stored.push(checkpoint);
    // Measured from that snapshot, it must hold no edit any more.
    rest = await holdingsOf(project, { ...fork, snapshot: checkpoint.note.state?.snapshot ?? null });
    if (rest.edited.length > 0) {
      throw new CheckpointError(
        "files-changing",
        `${fork.branch} is kept, because ${nameSome(rest.edited)} changed while it was being saved.`,
        "Stop whatever works there, and try again.",
      );
    }
  }
  for (const head of rest.tips) {
    const title = `Discarded ${shortCommit(head)} of ${fork.branch}`;
    stored.push(await store(project, title, { head, branch: fork.branch, entries: [] }, null));
  }
  return stored;
}

/** A snapshot keeps the commit that it was taken on alive, and so all before it. */
async function store(project: Project, title: string, status: Status, latest: Checkpoint | null): Promise<Checkpoint> {
  const request = { title, status, words: latest?.note.words, continues: null, snapshot: true };
  const { checkpoint, notices } = await saveCheckpoint(project, request);
  if (!(await snapshotRefOf(project, checkpoint))) {
    await removeNoteFile(checkpoint);
    const cause = notices.find(({ code }) => code === "snapshot-failed")?.message ?? null;
    throw new CheckpointError("snapshot-failed", "The fork is kept, because its work could not be stored.", cause);
  }
  await deleteCheckpoints(project, [checkpoint]);
  return checkpoint;
}
