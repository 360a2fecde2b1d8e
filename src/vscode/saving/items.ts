import * as vscode from "vscode";
import { closeItem, type Revised, setBlocker } from "../../core/actions/save";
import { oneLine } from "../../core/base/text/words";
import { blockedOn, type Item, openItemsIn } from "../../core/checkpoints/items";
import { taskOf } from "../../core/checkpoints/task";
import type { Host, Target } from "../host";
import { asLabel, asLine, asPlain } from "../shell/inert";
import { flash, inform, showNotices } from "../shell/messages";
import { textField } from "../shell/pick";
import { pickToRewrite } from "./pick";

const KINDS: Readonly<Record<Item["kind"], string>> = {
  blocked: "waits for",
  next: "next step",
  open: "open question",
  notVerified: "not verified",
};

/** The item that the argument names, as a row's checkbox does; else those that the user ticks. */
export async function markAsDone(host: Host, argument: unknown): Promise<void> {
  const target = await pickToRewrite(host, argument, "Mark as Done");
  if (!target) return;
  const kind = (Object.keys(KINDS) as Item["kind"][]).find((each) => each === textField(argument, "kind"));
  const text = textField(argument, "text");
  const items = kind && text !== undefined ? [{ kind, text }] : await pickItems(target);
  for (const item of items) {
    await revise(target, closeItem(target.open.project, target.checkpoint, item));
    flash(`Done: ${asLine(asPlain(item.text), 60)}`);
  }
}

export async function askWhatItWaitsFor(host: Host, argument: unknown): Promise<void> {
  const target = await pickToRewrite(host, argument, "Set What It Waits For");
  if (!target) return;
  const { open, checkpoint } = target;
  const value = blockedOn(checkpoint) ?? "";
  const answer = await vscode.window.showInputBox({
    title: `What does "${asLine(checkpoint.title, 60)}" wait for?`,
    prompt: value ? "Leave it empty if it waits no more." : undefined,
    placeHolder: "A review, an answer, another change",
    value,
    ignoreFocusOut: true,
  });
  if (answer !== undefined && oneLine(answer) !== value)
    await revise(target, setBlocker(open.project, checkpoint, answer));
}

async function pickItems({ open, checkpoint }: Target): Promise<readonly Item[]> {
  const rows = openItemsIn(taskOf(open.state?.checkpoints ?? [], checkpoint)).map((item) => ({
    label: asLabel(asPlain(item.text)),
    description: KINDS[item.kind],
    item,
  }));
  if (rows.length === 0) void inform(`"${asLine(checkpoint.title, 60)}" has no open item.`);
  const options = { title: "Mark as Done", canPickMany: true } as const;
  const chosen = rows.length > 0 ? await vscode.window.showQuickPick(rows, options) : [];
  return chosen?.map(({ item }) => item) ?? [];
}

/** Refreshes after a failure too, which takes the tick off a box again. */
async function revise({ open }: Target, change: Promise<Revised>): Promise<void> {
  showNotices((await change.finally(() => open.refresh())).notices);
}
