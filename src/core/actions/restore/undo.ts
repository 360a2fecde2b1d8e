import { CheckpointError } from "../../base/errors";
import { describeAge } from "../../base/text/time";
import { nameSome } from "../../base/text/words";
import type { UnsavedText } from "../../editors/model";
import type { Project } from "../../project/project";
import { raw, sameEntry } from "../../snapshots/content";
import type { HeadSwitch, Manifest } from "../../snapshots/manifest";
import { readSnapshot, readUnsaved } from "../../snapshots/open";
import type { SnapshotRef } from "../../snapshots/refs";
import { readEntries } from "../../snapshots/saved-tree";
import { describeMove, planSwitchBack, refuseBlockedSwitch, withoutHooks } from "./head-move";
import type { DesiredFile, Plan, Step } from "./model";
import { type Planning, withPlanning } from "./planning";
import { listUndoPoints, writtenId } from "./safety";
import { planFiles } from "./steps";
import { withTexts } from "./texts";

/** Returns the paths of one operation, by default the last, to what they were before it. No other path is touched. */
export function planUndo(project: Project, id?: string, signal?: AbortSignal): Promise<Plan> {
  return withPlanning(withoutHooks(project), signal, async (planning) => {
    const { repo } = planning.scratch;
    const ref = choosePoint(await listUndoPoints(repo), id);
    const { manifest } = await readSnapshot(repo, ref);
    const move = await planMoveBack(planning, manifest);
    const undone = ref.cause ?? "restore";
    const cause = undone.startsWith(UNDO_OF) ? undone.slice(UNDO_OF.length) : `${UNDO_OF}${undone}`;
    const plan = await withTexts(planning, await planFiles(planning, cause, await filesBefore(planning, manifest)), {
      saved: await readUnsaved(repo, manifest.unsaved),
      replaces: wasTouched(planning, manifest),
    });
    const edited = editedSince(planning, manifest, plan);
    const hasMoved = !move && manifest.base !== planning.present.head;
    return {
      ...plan,
      remarks: [
        `This undoes the ${undone}, made ${describeAge(ref.at, project.now())}.`,
        ...(move ? [await describeMove(repo, move)] : []),
        ...(edited.length > 0 ? [`This also takes back your later edits to ${nameSome(edited)}.`] : []),
        ...(hasMoved ? ["HEAD has moved since. The commits stay, and these files go back to what they were."] : []),
        ...plan.remarks,
      ],
      unsaved: manifest.unsaved,
      move,
      pause: manifest.pause && { ...manifest.pause, paused: !manifest.pause.paused },
    };
  });
}

async function planMoveBack(
  { present, scratch: { repo } }: Planning,
  manifest: Manifest,
): Promise<HeadSwitch | undefined> {
  const move = await planSwitchBack(repo, manifest, present);
  if (!move) return undefined;
  // Files that go back first are out of the switch's way by then.
  const returned = new Set(move.isFirst ? [] : manifest.files.map(({ path }) => path));
  await refuseBlockedSwitch(
    repo,
    move,
    present.entries.flatMap(({ path }) => (returned.has(path) ? [] : [path])),
  );
  return move;
}

async function filesBefore({ present, scratch: { repo } }: Planning, manifest: Manifest): Promise<DesiredFile[]> {
  const paths = manifest.base === present.head ? [] : manifest.files.map(({ path }) => path);
  const [base, head] = [await readEntries(repo, manifest.base, paths), await readEntries(repo, present.head, paths)];
  const typedOver = new Set(manifest.written?.map(({ path }) => path));
  const dirty = new Set(present.entries.map(({ path }) => path));
  // A file that only got unsaved text goes back if that was saved, and not because a commit has changed it.
  const files = manifest.files.filter(
    ({ path, work, left }) => !typedOver.has(path) || !work || left !== work.id || dirty.has(path),
  );
  return files.map(({ path, work, staged, sparse }) => ({
    path,
    sparse,
    tracked: true,
    work: work === undefined ? undefined : raw(work),
    // The old index entry of a file that has been committed since would stage that commit's reversal.
    staged: sameEntry(base.get(path), head.get(path)) ? staged : undefined,
  }));
}

/** An untitled editor that has been typed in since can no longer be told from the user's own, so it stays. */
function wasTouched({ scratch }: Planning, { files, unsaved, written = [] }: Manifest): (text: UnsavedText) => boolean {
  const rewritten = files.filter(({ work }) => work !== undefined);
  const paths = new Set([...rewritten, ...unsaved, ...written].map(({ path }) => path));
  const opened = new Set(written.filter(({ path }) => path === null).map(({ id }) => id));
  return ({ path, text }) => (path === null ? opened.has(writtenId(scratch.repo, text)) : paths.has(path));
}

/** The files and editors about to be replaced that hold neither what the operation left nor what is committed. */
function editedSince({ present, scratch }: Planning, { files, written = [] }: Manifest, plan: Plan): string[] {
  const left = new Map(files.map((file) => [file.path, file.left]));
  const dirty = new Set(present.entries.map(({ path }) => path));
  const leftText = new Map(written.map(({ path, id }) => [path, id]));
  const isEdited = ({ path, work, workBefore }: Step): boolean =>
    work !== undefined &&
    workBefore !== null &&
    dirty.has(path) &&
    left.get(path) !== undefined &&
    ![left.get(path), leftText.get(path)].includes(workBefore.id);
  const typed = plan.texts.flatMap(({ path, before }) =>
    path !== null && before !== null && leftText.get(path) !== writtenId(scratch.repo, before) ? [path] : [],
  );
  return [...new Set([...plan.steps.filter(isEdited).map(({ path }) => path), ...typed])];
}

const UNDO_OF = "undo of the ";

function choosePoint(points: readonly SnapshotRef[], id: string | undefined): SnapshotRef {
  const matches = id === undefined ? points.slice(0, 1) : points.filter((point) => point.id.startsWith(id));
  if (matches[0] && matches.length === 1) return matches[0];
  if (id === undefined)
    throw new CheckpointError("nothing-to-undo", "There is no restore or pause to undo in this worktree.");
  throw new CheckpointError(
    "no-such-undo",
    `"${id}" names ${matches.length === 0 ? "no" : "more than one"} safety snapshot.`,
    "Run checkpoint undo --list to see them.",
  );
}
