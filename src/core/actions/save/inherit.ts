import { stemOf } from "../../checkpoints/catalog";
import { blockedOn, holderOf, holdersOf, itemsIn } from "../../checkpoints/items";
import type { Checkpoint } from "../../checkpoints/model";
import { judgeCheckpoints, judgeOne } from "../../freshness/check";
import type { JudgedCheckpoint } from "../../freshness/model";
import { atPresentPlaces } from "../../freshness/places/in-text";
import { locateFiles, namedPlaces } from "../../freshness/places/locate";
import { checksIn } from "../../notes/check-lines";
import type { FileRef, ItemList, RecordedCheck, Words } from "../../notes/model";
import type { Project } from "../../project/project";
import type { NoteFormat } from "../../project/settings";
import { withBlocker } from "./items";

/** How far back in its task a pause looks for the files in play. */
const NOTES_LOOKED_AT = 20;

type Kind = {
  readonly format: NoteFormat;
  readonly current?: boolean;
  readonly paused?: boolean;
  readonly scaffold?: boolean;
  readonly blocked?: string;
};

/** The typed words, with what a save takes over from its task, which is newest first. */
export function inheritedWords(task: readonly Checkpoint[], kind: Kind, typed: Partial<Words>): Partial<Words> {
  const [earlier] = task;
  // Another title may be typed into a scaffold, and the old task's words would then be false.
  if (!earlier || kind.scaffold) return withBlocker(typed, kind.blocked);
  const replaced = kind.current
    ? task.find(({ path }) => stemOf(path) === "current")
    : kind.format === "private" && earlier.note.format === "private" && earlier;
  const words = kind.paused ? wholeTask(task, typed) : replaced ? lasting([replaced], typed) : typed;
  return withBlocker({ goal: newest(task, "goal"), ...words }, kind.blocked ?? blockedOn(earlier));
}

/** A note that is replaced hands on all that lasts. */
function lasting(task: readonly Checkpoint[], typed: Partial<Words>): Partial<Words> {
  const all = (list: "decisions" | "avoid"): string[] => [
    ...new Set([
      ...holdersOf(task, list)
        .toReversed()
        .flatMap(({ note }) => note.words[list]),
      ...(typed[list] ?? []),
    ]),
  ];
  return {
    context: newest(task, "context"),
    open: texts(task, "open"),
    notVerified: typed.verified ? [] : texts(task, "notVerified"),
    ...typed,
    decisions: all("decisions"),
    avoid: all("avoid"),
  };
}

/** Paused work is picked up from its one note, perhaps long after the others are gone. Old checks are not renewed. */
function wholeTask(task: readonly Checkpoint[], typed: Partial<Words>): Partial<Words> {
  const grown = (list: "open" | "notVerified"): string[] => [
    ...new Set([...texts(task, list), ...(typed[list] ?? [])]),
  ];
  return {
    state: newest(task, "state"),
    ...lasting(task, typed),
    open: grown("open"),
    notVerified: grown("notVerified").filter((claim) => !typed.verified?.includes(claim)),
  };
}

function newest(task: readonly Checkpoint[], field: "goal" | "state" | "context"): string | null {
  return task.find(({ note }) => note.words[field] !== null)?.note.words[field] ?? null;
}

function texts(task: readonly Checkpoint[], list: ItemList): string[] {
  return itemsIn(task, list).map(({ text }) => text);
}

/** The checks of the task's last save. */
export function inheritedChecks(task: readonly Checkpoint[]): RecordedCheck[] {
  const holder = task.find(({ note }) => !note.state?.scaffold || checksIn(note).length > 0);
  return holder ? checksIn(holder.note) : [];
}

/** The task's next steps, with each `path:line` at its present place. */
export async function stepsOfTask(project: Project, task: readonly Checkpoint[]): Promise<readonly string[]> {
  const holder = holderOf(task, "next");
  const steps = holder?.note.words.next ?? [];
  return holder && steps.some((step) => /\d/.test(step))
    ? atPresentPlaces(project, await judgeOne(project, holder))
    : steps;
}

/** The files that a task has had in play, where they are now. */
export async function filesOfTask(project: Project, task: readonly Checkpoint[]): Promise<FileRef[]> {
  const files: FileRef[] = [];
  for (const judged of await judgeCheckpoints(project, task.slice(0, NOTES_LOOKED_AT))) {
    files.push(...(await placesNow(project, judged)));
  }
  return files;
}

export async function placesNow(project: Project, checkpoint: JudgedCheckpoint): Promise<FileRef[]> {
  return (await locateFiles(project, checkpoint, namedPlaces(checkpoint))).flatMap(({ now }) => now ?? []);
}
