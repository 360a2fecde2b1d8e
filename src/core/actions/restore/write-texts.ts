import { nameSome } from "../../base/text/words";
import type { TextChange } from "../../editors/window-client";
import { findOpenEditors, type OpenEditors } from "../../editors/window-editors";
import type { Project } from "../../project/project";

/** The open editors, if they still hold what the plan saw there. */
export async function editorsAsPlanned(project: Project, texts: readonly TextChange[]): Promise<OpenEditors | null> {
  const editors = await findOpenEditors(project.root);
  if (editors === null || editors === "silent") return null;
  const isAsPlanned = ({ path, before }: TextChange): boolean =>
    before === null
      ? path === null || editors.unsaved.every((now) => now.path !== path)
      : editors.unsaved.some((now) => now.path === path && now.text === before);
  return texts.every(isAsPlanned) ? editors : null;
}

export async function writeTexts(editors: OpenEditors, texts: readonly TextChange[]): Promise<void> {
  const missed = await editors.change(texts);
  if (missed === null) throw new Error("the window did not answer");
  if (missed.length > 0) throw new Error(`the editor of ${nameSome(missed)} could not be changed`);
}
