import type { Checkpoint } from "../../../checkpoints/model";
import { holdsEdits } from "../../../checkpoints/snapshot-of";
import type { JudgedCheckpoint } from "../../../freshness/model";
import { missingWork } from "../../../freshness/reasons";
import type { Status } from "../../../git/status";
import type { Fingerprint } from "../../../notes/model";
import type { Project } from "../../../project/project";
import { WorkingTree } from "../../../snapshots/working-tree";

const MOST_LATER = 50;

/** The checkpoint to restore for edits that are no longer here: the pause that holds them, else the newest that does. */
export async function holderOfLostWork(
  project: Project,
  checkpoint: JudgedCheckpoint,
  all: readonly Checkpoint[],
  status: Status,
): Promise<Checkpoint | null> {
  const { freshness } = checkpoint;
  if (freshness.verdict === "elsewhere") return null;
  const pause = checkpoint.paused ? checkpoint : all.find(({ id }) => id === freshness.pausedIn);
  if (pause) return (await holdsEdits(project, pause)) ? pause : null;

  const missing = new Set(missingWork(freshness));
  const later = all
    .filter(({ instant, branch }) => instant >= checkpoint.instant && branch === status.branch)
    .slice(0, MOST_LATER)
    // An automatic checkpoint's verdict is on the words that it carries, and says nothing of its own edits.
    .filter(({ id, savedAt, automatic }) => (id === checkpoint.id ? automatic : savedAt > checkpoint.savedAt))
    .filter(({ paused }) => !paused);
  const editsOf = ({ note }: Checkpoint): Fingerprint[] =>
    (note.state?.fingerprints ?? []).filter(
      ({ path, recorded, base }) => recorded !== base && (missing.size === 0 || missing.has(path)),
    );
  const tree = WorkingTree.of(project, status);
  await tree.read(later.flatMap(editsOf).map(({ path }) => path));
  const isLost = ({ path, recorded, base }: Fingerprint): boolean =>
    missing.has(path) ? tree.working(path) !== recorded : tree.working(path) === base;
  const holders = [...later.filter((each) => editsOf(each).some(isLost)), ...(missing.size > 0 ? [checkpoint] : [])];
  for (const holder of holders) {
    if (await holdsEdits(project, holder)) return holder;
  }
  return null;
}
