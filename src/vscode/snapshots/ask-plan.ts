import * as vscode from "vscode";
import type { Plan } from "../../core/actions/restore";
import { isFileInside } from "../../core/base/files/paths";
import { blobId } from "../../core/git/objects";
import { requireRepository } from "../../core/project/project";
import type { Content } from "../../core/snapshots/content";
import { FILE_MODE } from "../../core/snapshots/disk";
import { catchUpWithWindow } from "../editors/tabs";
import type { OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { ask } from "../shell/messages";
import { type Change, fileOnDiskUri, savedFileUri, showChanges, untitledChange } from "./saved-files";

/** A plan, and the button that agrees to it. */
export type Offer = { readonly button: string; readonly plan: Plan };

const SHOW_CHANGES = "Show Changes";
const BACK = "Back";

/** One question. The whole plan is a click away, in the multi-file diff editor. Undefined on Cancel. */
export async function askAboutPlan<T extends Offer>(
  open: OpenProject,
  question: string,
  lines: readonly string[],
  offers: readonly T[],
): Promise<T | undefined> {
  const visible = offers.filter(
    ({ plan }) => plan.texts.length > 0 || plan.steps.some(({ work }) => work !== undefined),
  );
  const buttons = [...offers.map(({ button }) => button), ...(visible.length > 0 ? [SHOW_CHANGES] : [])];
  for (;;) {
    const first = await ask(question, lines.join("\n"), ...buttons);
    const answer = first === SHOW_CHANGES ? await review(open, question, visible) : first;
    if (answer !== BACK) return offers.find(({ button }) => button === answer);
  }
}

/** A dialog would lock the diff, so the question waits in a quick pick that stays while the user reads. */
async function review(open: OpenProject, question: string, offers: readonly Offer[]): Promise<string | undefined> {
  const buttons = offers.map(({ button }) => button);
  const chosen = offers.length > 1 ? await vscode.window.showQuickPick(buttons, { title: SHOW_CHANGES }) : buttons[0];
  const offer = offers.find(({ button }) => button === chosen);
  if (!offer) return BACK;
  const title = `Now ↔ After "${offer.button}"`;
  await showChanges(title, changesOf(open, offer.plan));
  await catchUpWithWindow();
  const answer = await vscode.window.showQuickPick([offer.button, BACK], {
    title: asLine(question),
    ignoreFocusOut: true,
  });
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs.filter(({ label }) => label.startsWith(title)));
  return answer;
}

/** Each file as its editor shows it now, beside what it will show. */
function changesOf(open: OpenProject, { steps, texts }: Plan): Change[] {
  const contentOf = (text: string | null): Content | null => {
    const bytes = text === null ? null : Buffer.from(text);
    return bytes && { form: "merged", mode: FILE_MODE, id: blobId(requireRepository(open.project), bytes), bytes };
  };
  const results = new Map(steps.flatMap(({ path, work }) => (work === undefined ? [] : [[path, work] as const])));
  const typed = new Map(texts.flatMap((text) => (text.path === null ? [] : [[text.path, text] as const])));
  const files = [...new Set([...results.keys(), ...typed.keys()])].sort().map((path): Change => {
    const [file, text] = [open.uriOf(path), typed.get(path)];
    const stored = (content: Content | null | undefined): vscode.Uri | undefined =>
      content ? savedFileUri(open, path, content) : undefined;
    const now = isFileInside(open.project.root, path) ? file : stored(contentOf(text?.before ?? null));
    const after = contentOf(text?.after ?? null) ?? results.get(path);
    return [file, now, after === undefined ? fileOnDiskUri(open, path) : stored(after)];
  });
  const untitled = texts.filter(({ path }) => path === null);
  return [
    ...files,
    ...untitled.map(({ name, before, after }) => untitledChange(open, name, contentOf(before), contentOf(after))),
  ];
}
