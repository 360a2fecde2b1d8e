import type { UnsavedText } from "../../editors/model";
import type { TextChange } from "../../editors/window-client";
import type { Content } from "../../snapshots/content";
import { type DiskFile, lookAtPaths } from "../../snapshots/disk";
import type { LeftOut } from "../../snapshots/leave-out";
import { sortUnsaved } from "../../snapshots/unsaved";
import type { MergeStyle } from "./merge";
import { mergeText, type Shown, shownFile, shownText, withPlainEnds } from "./merge-text";
import type { Conflict, ConflictKind, DesiredFile, Plan } from "./model";
import { type Planning, unsavedNow } from "./planning";

/** Stored text to bring back. With `over`, the file that it was typed over, only the typing is made again. */
export type DesiredText = UnsavedText & { readonly over?: Content | null };

export type DesiredTexts = {
  readonly saved: readonly DesiredText[];
  /** Whether this present text gives way. One that does not is merged with what happens to its file. */
  readonly replaces: (present: UnsavedText) => boolean;
  readonly style?: MergeStyle;
};

/** One file, and the texts that meet in its editor. */
type Meeting = {
  /** The file on disk before and after the plan. */
  readonly now: DiskFile | undefined;
  readonly next: DiskFile | undefined;
  readonly kept: UnsavedText | undefined;
  readonly saved: DesiredText | undefined;
  readonly over: DiskFile | undefined;
};

/** `text` is null where the editor should show its file. `apart` can come back only in an untitled editor. */
type Outcome = { readonly text: string | null; readonly apart?: string; readonly conflict?: ConflictKind };

const SILENT_WINDOW = "An open window does not answer, so its unsaved text stays as it is.";

/** Adds to a plan of files what it means for the unsaved text in the open window. */
export async function withTexts(planning: Planning, plan: Plan, desired: DesiredTexts): Promise<Plan> {
  const { project, editors, scratch } = planning;
  if (editors === null) return plan;
  if (editors === "silent") return { ...plan, remarks: [...plan.remarks, SILENT_WINDOW] };
  const { held, unheld } = await sortUnsaved(project, planning.present, unsavedNow(planning));
  const rewritten = new Map([
    ...(planning.arriving ?? []),
    ...plan.steps.flatMap(({ path, work }) => (work === undefined ? [] : [[path, work] as const])),
  ]);
  const [present, saved] = [byPath(held), byPath(desired.saved)];
  const touched = [...present].filter(([path, text]) => rewritten.has(path) || desired.replaces(text));
  const editorsMet = new Map([...touched, ...saved].sort(([a], [b]) => (a < b ? -1 : 1)));
  const write = (contentOf: (path: string) => Content | null | undefined): Promise<Map<string, DiskFile>> =>
    scratch.write(
      [...editorsMet.keys()].flatMap((path) => {
        const content = contentOf(path);
        return content ? [{ path, content }] : [];
      }),
    );
  const [nexts, overs] = [await write((path) => rewritten.get(path)), await write((path) => saved.get(path)?.over)];
  const look = lookAtPaths(project.root, []);

  const [texts, conflicts]: [TextChange[], Conflict[]] = [[], []];
  const untitled = desired.saved.filter(({ path }) => path === null);
  for (const [path, editor] of editorsMet) {
    const [found, before] = [look(path), present.get(path)];
    const now = found.kind === "file" ? found : undefined;
    const next = rewritten.has(path) ? nexts.get(path) : now;
    const kept = before && !desired.replaces(before) ? before : undefined;
    const meeting = { now, next, kept, saved: saved.get(path), over: overs.get(path) };
    const { text, apart, conflict }: Outcome = unheld.has(path)
      ? { text: null, apart: editor.text }
      : await outcomeOf(planning, meeting, desired.style);
    if (apart !== undefined) untitled.push({ ...editor, path: null, text: apart });
    if (conflict && !plan.conflicts.some((known) => known.path === path)) conflicts.push({ path, kind: conflict });
    // Text that stays over a rewritten file is written again too, or the editor would refuse to save it.
    const isSame = text === (before ? withPlainEnds(before.text) : null) && !(text !== null && nexts.has(path));
    const { name, language } = editor;
    if (!isSame) texts.push({ path, name, language, before: before?.text ?? null, after: text });
  }
  const leftAlone = unsavedNow(planning).flatMap((text): LeftOut[] => {
    const path = text.path ?? text.name;
    const reason = unheld.get(path);
    const matters = rewritten.has(path) || saved.has(path) || (reason !== "ignored" && desired.replaces(text));
    return reason && matters ? [{ path, reason }] : [];
  });
  return {
    ...plan,
    hasEditors: true,
    texts: [...texts, ...untitledChanges(held, untitled, desired)],
    conflicts: [...plan.conflicts, ...conflicts],
    leftAlone: [...plan.leftAlone, ...leftAlone],
  };
}

/** Where present edits are kept, a file with unsaved ones has changed since, and is not deleted. */
export function spareEditedFiles(planning: Planning, desired: readonly DesiredFile[]): DesiredFile[] {
  const edited = byPath(unsavedNow(planning));
  const look = lookAtPaths(planning.project.root, []);
  return desired.map((file) =>
    file.work === null && edited.has(file.path) && look(file.path).kind === "file"
      ? { path: file.path, conflict: "changed-since" }
      : file,
  );
}

async function outcomeOf({ scratch }: Planning, meeting: Meeting, style: MergeStyle = {}): Promise<Outcome> {
  const { now, next, kept, saved, over } = meeting;
  const keptText = kept ? withPlainEnds(kept.text) : null;
  if (!next) {
    const isBack = saved === undefined || withPlainEnds(saved.text) === keptText;
    return isBack ? { text: keptText } : { text: keptText, apart: saved.text, conflict: over && "deleted-since" };
  }
  const file = shownFile(next);
  const unmergeable: Outcome = { text: keptText, apart: saved?.text, conflict: "unmergeable" };
  let [shown, isClean]: [Shown, boolean] = [file, true];
  if (kept) {
    const merged = await mergeText(scratch, { base: shownFile(now), ours: shownText(kept.text), saved: file }, style);
    if (!merged || merged.reading === "none") return unmergeable;
    [shown, isClean] = [merged, merged.isClean];
  }
  if (saved) {
    const base = saved.over === undefined ? shown : shownFile(over);
    const merged = await mergeText(scratch, { base, ours: shown, saved: shownText(saved.text) }, style);
    if (!merged) return unmergeable;
    [shown, isClean] = [merged, isClean && merged.isClean];
  }
  return { text: shown.text === file.text ? null : shown.text, conflict: isClean ? undefined : "marked" };
}

/** An untitled editor is known by its text alone, since the window chooses its name. */
function untitledChanges(
  present: readonly UnsavedText[],
  wanted: readonly UnsavedText[],
  { replaces }: DesiredTexts,
): TextChange[] {
  const others = present.filter(({ path }) => path === null);
  const opened = wanted.flatMap(({ name, language, text }): TextChange[] => {
    const index = others.findIndex((other) => withPlainEnds(other.text) === withPlainEnds(text));
    if (index !== -1) others.splice(index, 1);
    return index === -1 ? [{ path: null, name, language, before: null, after: text }] : [];
  });
  const closed = others.filter(replaces).map(({ text, ...editor }) => ({ ...editor, before: text, after: null }));
  return [...closed, ...opened];
}

function byPath<T extends UnsavedText>(texts: readonly T[]): Map<string, T> {
  return new Map(texts.flatMap((text) => (text.path === null ? [] : [[text.path, text] as const])));
}
