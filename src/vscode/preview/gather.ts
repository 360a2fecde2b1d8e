import { planOf } from "../../core/actions/finish";
import { atPresentPlaces, type ChangedCode, changedCode, planResume, type ResumePlan } from "../../core/actions/resume";
import { validateCheckpoint } from "../../core/actions/validate";
import type { Problem } from "../../core/base/errors";
import { holderOf, type Item, openItemsIn } from "../../core/checkpoints/items";
import type { Recoverable, TrashReason } from "../../core/checkpoints/recoverable";
import { snapshotRefOf } from "../../core/checkpoints/snapshot-of";
import { continuedBy, taskOf } from "../../core/checkpoints/task";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Project } from "../../core/project/project";
import { type FileNames, findFileNames, findPresentNames } from "./file-names";

/** `shown` is its text with each `path:line` at its present place. */
export type ShownItem = Item & { readonly shown: string };

/** All that the page shows of one checkpoint. */
export type PageFacts = {
  readonly checkpoint: JudgedCheckpoint;
  readonly now: Date;
  readonly hasGit: boolean;
  /** Nothing may be written or run in an untrusted workspace. */
  readonly isTrusted: boolean;
  /** How many edits its snapshot holds. Null when it has no snapshot here. */
  readonly snapshotEdits: number | null;
  /** Set when it is in the Trash. */
  readonly gone: TrashReason | null;
  /** For the note's text, whose lines are those of the save, and for `items`, whose lines are today's. */
  readonly fileNames: FileNames;
  readonly presentNames: FileNames;
  readonly items: readonly ShownItem[];
  /** Null for one in the Trash. */
  readonly resuming: ResumePlan | null;
  readonly code: readonly ChangedCode[];
  readonly problems: readonly Problem[];
  /** The checkpoints before it in its task, newest first. */
  readonly earlier: readonly JudgedCheckpoint[];
  /** The written checkpoint that continues it. */
  readonly later: JudgedCheckpoint | null;
  readonly plan: { readonly title: string; readonly path: string } | null;
};

/** `all` is the project's checkpoints, newest first. `copy` is set for a note that exists only in a snapshot. */
export async function gatherFacts(
  project: Project,
  checkpoint: JudgedCheckpoint,
  all: readonly JudgedCheckpoint[],
  copy?: Recoverable,
): Promise<PageFacts> {
  const task = taskOf(all, checkpoint);
  const [snapshot, problems, items, resuming, code] = await Promise.all([
    copy?.ref ?? snapshotRefOf(project, checkpoint),
    copy ? checkpoint.note.problems : validateCheckpoint(project, checkpoint, { strict: false }),
    showItems(project, task),
    copy ? null : planResume(project, checkpoint),
    checkpoint.freshness.verdict === "elsewhere" ? [] : changedCode(project, checkpoint),
  ]);
  return {
    checkpoint,
    now: project.now(),
    hasGit: project.repo !== null,
    isTrusted: project.whyNoRepo?.code !== "untrusted",
    snapshotEdits: snapshot?.edits ?? null,
    gone: copy?.reason ?? null,
    fileNames: findFileNames(project, checkpoint),
    presentNames: findPresentNames(
      project,
      holderOf(task, "next") ?? checkpoint,
      items.map(({ shown }) => shown),
    ),
    items,
    resuming,
    code,
    problems,
    earlier: task.slice(1),
    later: all.find((each) => !each.automatic && continuedBy(all, each) === checkpoint) ?? null,
    plan: copy ? null : planOf(project, checkpoint),
  };
}

async function showItems(project: Project, task: readonly JudgedCheckpoint[]): Promise<ShownItem[]> {
  const items = openItemsIn(task);
  const shown = await Promise.all(
    [...new Set(items.map(({ kind }) => kind))].map(async (kind) => {
      const some = items.filter((item) => item.kind === kind);
      const writer = kind === "blocked" ? task[0] : holderOf(task, kind);
      const texts = writer
        ? await atPresentPlaces(
            project,
            writer,
            some.map(({ text }) => text),
          )
        : [];
      return some.map((item, index) => ({ ...item, shown: texts[index] ?? item.text }));
    }),
  );
  return shown.flat();
}
