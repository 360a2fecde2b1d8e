import * as vscode from "vscode";
import { describeAge } from "../../core/base/text/time";
import { putBack } from "../../core/checkpoints/put-back";
import { isRetired, type Recoverable } from "../../core/checkpoints/recoverable";
import type { Host, OpenProject } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { flash, inform } from "../shell/messages";
import { joinFacts } from "../shell/verdicts";
import { recoverableIn, recoverableNamedBy } from "./target";

export async function putBackChosen(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  const item = open && ((await recoverableNamedBy(open, argument)) ?? (await pickRecoverable(open)));
  if (!open || !item) return;
  await putBack(open.project, item);
  flash(`Put back "${asLine(item.checkpoint.title, 60)}"`);
  await open.refresh();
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
  if (items.length === 0) return void inform("No checkpoint is lost or deleted.");
  return (await vscode.window.showQuickPick(items, { title: "Put Back", matchOnDescription: true }))?.item;
}
