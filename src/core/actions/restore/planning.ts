import type { UnsavedText } from "../../editors/model";
import { findOpenEditors } from "../../editors/window-editors";
import { type Project, requireRepository } from "../../project/project";
import { type Content, type Scratch, withScratch } from "../../snapshots/content";
import { type GitState, readGitState, refuseDuringOperation } from "./present";

/** The present, from which every plan starts. */
export type Planning = {
  readonly project: Project;
  readonly present: GitState;
  /** The unsaved text in the open window. `silent`: that window does not answer. Null: there is none. */
  readonly editors: readonly UnsavedText[] | "silent" | null;
  /** For a plan that begins with a switch: the files that it will bring, which the disk does not show yet. */
  readonly arriving?: ReadonlyMap<string, Content | null>;
  readonly scratch: Scratch;
  readonly signal?: AbortSignal;
};

export async function withPlanning<T>(
  project: Project,
  signal: AbortSignal | undefined,
  plan: (planning: Planning) => Promise<T>,
): Promise<T> {
  const repo = requireRepository(project);
  await refuseDuringOperation(repo);
  const [present, found] = await Promise.all([readGitState(repo, signal), findOpenEditors(project.root)]);
  const editors = found === null || found === "silent" ? found : found.unsaved;
  return withScratch(repo, (scratch) => plan({ project, present, editors, scratch, signal }), { signal });
}

export function unsavedNow({ editors }: Planning): readonly UnsavedText[] {
  return editors === null || editors === "silent" ? [] : editors;
}
