import { posix } from "node:path";
import { isFileInside } from "../../base/files/paths";
import { mapTabs, NO_EDITORS, tabsOf } from "../../editors/grid";
import type { EditorState, Tab } from "../../editors/model";
import type { JudgedCheckpoint } from "../../freshness/model";
import { absentPaths, findRenamesSince, locateFiles } from "../../freshness/places/locate";
import { findRenames } from "../../freshness/places/renames";
import type { FileRef } from "../../notes/model";
import type { Project } from "../../project/project";

/** An agent's note may name hundreds of files. */
const MOST_NAMED_FILES = 30;

/** What resuming opens. Every path is as it is now. */
export type ResumePlan = {
  readonly editors: EditorState;
  /** True for saved tabs, which take the place of the open ones. Files that a note merely names are added to them. */
  readonly replacesTabs: boolean;
  readonly missing: readonly string[];
  /** How many named files are past `MOST_NAMED_FILES`. */
  readonly omitted: number;
};

/** The checkpoint's saved tabs; where it has none, or none is left, the files that its note names. */
export async function planResume(project: Project, checkpoint: JudgedCheckpoint): Promise<ResumePlan> {
  const saved = checkpoint.note.state?.editors ?? NO_EDITORS;
  const renames = await findRenamesSince(project, checkpoint, [...tabsOf(saved), ...saved.breakpoints]);
  const plan = followRenames(project, saved, renames);
  if (plan.editors.groups.length > 0) return plan;

  const absent = absentPaths(checkpoint);
  const located = await locateFiles(project, checkpoint);
  const gone = located.filter(({ path, now }) => now === null && !absent.has(path)).map(({ path }) => path);
  const present = located.flatMap(({ now }) => now ?? []);
  const first = startingFile(present, checkpoint.note.words.next[0] ?? "");
  const files = present.slice(0, MOST_NAMED_FILES);
  if (first && !files.includes(first)) files.splice(-1, 1, first);
  const groups = [{ tabs: files.map(tabAt), activeTab: first ? files.indexOf(first) : null }];
  return {
    editors: mapTabs({ ...plan.editors, groups }, (tab) => tab),
    replacesTabs: false,
    missing: [...new Set([...plan.missing, ...gone])],
    omitted: present.length - files.length,
  };
}

/** The same for editors that were captured at `base` and belong to no checkpoint. */
export async function planReopening(project: Project, saved: EditorState, base: string | null): Promise<ResumePlan> {
  return followRenames(project, saved, await findRenames(project, base, [...tabsOf(saved), ...saved.breakpoints]));
}

function followRenames({ root }: Project, saved: EditorState, renames: ReadonlyMap<string, string>): ResumePlan {
  const moved = <T extends { path: string }>(item: T): T => ({ ...item, path: renames.get(item.path) ?? item.path });
  const missing = new Set<string>();
  const editors = mapTabs({ ...saved, breakpoints: saved.breakpoints.map(moved) }, (tab) => {
    if (isFileInside(root, moved(tab).path)) return moved(tab);
    missing.add(tab.path);
    return null;
  });
  return { editors, replacesTabs: true, missing: [...missing], omitted: 0 };
}

/** Where work goes on: the file that the next step names, else the first that has a line. */
function startingFile(files: readonly FileRef[], nextStep: string): FileRef | undefined {
  const words = new Set(nextStep.split(/[^\p{L}\p{N}_.-]+/u).map((word) => word.replace(/\.$/, "")));
  return (
    files.find(({ path }) => path.includes("/") && nextStep.includes(path)) ??
    files.find(({ path }) => words.has(posix.basename(path))) ??
    files.find(({ line }) => line !== null) ??
    files[0]
  );
}

function tabAt({ path, line }: FileRef): Tab {
  if (line === null) return { path };
  const start = { line: line - 1, column: 0 };
  return { path, selections: [{ anchor: start, active: start }] };
}
