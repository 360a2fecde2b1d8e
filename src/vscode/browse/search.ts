import * as vscode from "vscode";
import { matcherFor } from "../../core/actions/list";
import { nameSome } from "../../core/base/text/words";
import { isReadable } from "../../core/checkpoints/catalog";
import { otherOwnerOf } from "../../core/checkpoints/owner";
import type { CheckpointRef, Host, Target } from "../host";
import { asLabel } from "../shell/inert";
import { logFailure } from "../shell/messages";
import { type CheckpointItem, itemFor, stateOf } from "../shell/pick";
import { nameAmong } from "../shell/project-names";
import { joinFacts } from "../shell/verdicts";

const MOST_RESULTS = 200;
const RESUME: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("play"), tooltip: "Resume" };

type Entry = Target & { readonly text: string; readonly paths: readonly string[] };

/** Finds checkpoints in every repository by the words of their titles, goals, next steps, branches and files. */
export async function search(host: Host, reveal: (ref: CheckpointRef) => Promise<void>): Promise<void> {
  const projects = host.projects();
  const roots = projects.map(({ project }) => project.root);
  const found = await Promise.all(
    projects.map(async (open) => (await stateOf(open)).checkpoints.map((checkpoint) => entryOf({ open, checkpoint }))),
  );
  const entries = found.flat().sort(writtenThenNewest);
  const pick = vscode.window.createQuickPick<CheckpointItem>();
  const show = (query: string): void => {
    const terms = query.split(/\s+/).filter(Boolean).map(matcherFor);
    const holdsAll = matcherFor(query);
    const matches = entries.filter(({ text }) => holdsAll(text));
    pick.items = matches.slice(0, MOST_RESULTS).map((entry) => resultOf(entry, terms, roots));
    const cut = matches.length > MOST_RESULTS ? ` (the first ${MOST_RESULTS} of ${matches.length})` : "";
    pick.title = `Search Checkpoints${cut}`;
  };
  const run = (action: string, { open, checkpoint }: Target): void => {
    pick.hide();
    const ref: CheckpointRef = { root: open.project.root, path: checkpoint.path };
    reveal(ref).catch((error: unknown) => logFailure(host.log, error));
    void vscode.commands.executeCommand(`checkpoints.${action}`, ref);
  };
  pick.placeholder = "Search titles, next steps and files";
  pick.matchOnDescription = true;
  pick.matchOnDetail = true;
  pick.onDidChangeValue(show);
  pick.onDidAccept(() => pick.selectedItems[0] && run("preview", pick.selectedItems[0].target));
  pick.onDidTriggerItemButton(({ item }) => run("resume", item.target));
  pick.onDidHide(() => pick.dispose());
  show("");
  pick.show();
}

function entryOf(target: Target): Entry {
  const { title, note, freshness, basis } = target.checkpoint;
  const renamed = freshness.files.flatMap((file) => file.renamedTo ?? []);
  const paths = [...new Set([...basis.files.map((file) => file.path), ...renamed])];
  const text = [
    title,
    note.words.goal,
    ...note.words.next,
    target.checkpoint.branch,
    note.author,
    otherOwnerOf(target.checkpoint)?.name,
    freshness.verdict,
    ...paths,
  ];
  return { ...target, paths, text: text.join("\n") };
}

function writtenThenNewest({ checkpoint: a }: Target, { checkpoint: b }: Target): number {
  return Number(a.automatic) - Number(b.automatic) || b.instant - a.instant;
}

function resultOf(
  { open, checkpoint, paths }: Entry,
  terms: readonly ((text: string) => boolean)[],
  roots: readonly string[],
): CheckpointItem {
  const item = itemFor({ open, checkpoint });
  const matching = paths.filter((path) => terms.some((isIn) => isIn(path)));
  return {
    ...item,
    description: joinFacts(item.description, roots.length > 1 && asLabel(nameAmong(open.project.root, roots))),
    detail: joinFacts(asLabel(nameSome(matching)), item.detail) || undefined,
    buttons: isReadable(checkpoint) ? [RESUME] : [],
    // The editor's own filter would hide a match in text that the item does not show.
    alwaysShow: true,
  };
}
