import * as vscode from "vscode";
import { putBack } from "../../core/actions/trash";
import { createQueue } from "../../core/base/queue";
import { describeAge } from "../../core/base/text/time";
import { isRetired, type Recoverable } from "../../core/checkpoints/recoverable";
import type { Host, OpenProject } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { flash, inform } from "../shell/messages";
import { joinFacts } from "../shell/verdicts";
import { noLongerRecoverable, recoverableIn, refNamedBy } from "./target";

/** The two clicks of a double click must not both find the row still there. */
const inTurn = createQueue();
let lastPutBack: string | undefined;

export async function putBackChosen(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  const name = open && (refNamedBy(argument) ?? (await pickRecoverable(open))?.ref.name);
  if (!open || name === undefined) return;
  await inTurn(async () => {
    const item = (await recoverableIn(open)).find(({ ref }) => ref.name === name);
    if (!item && name === lastPutBack) return;
    if (!item) throw noLongerRecoverable();
    await putBack(open.project, item);
    lastPutBack = name;
    flash(`Put back "${asLine(item.checkpoint.title, 60)}"`);
    await open.refresh();
  });
}

async function pickRecoverable(open: OpenProject): Promise<Recoverable | undefined> {
  const found = (await recoverableIn(open)).sort((a, b) => Number(isRetired(a)) - Number(isRetired(b)));
  const items = found.map((item) => {
    const { title, instant, branch, automatic } = item.checkpoint;
    const saved = `saved ${describeAge(instant, open.project.now())}`;
    return {
      label: asLabel(title),
      description: asLabel(joinFacts(item.why, automatic && "automatic", saved, branch)),
      item,
    };
  });
  if (items.length === 0) return void inform("The Trash is empty.");
  return (await vscode.window.showQuickPick(items, { title: "Put Back", matchOnDescription: true }))?.item;
}
