import * as vscode from "vscode";
import { describeAge } from "../../core/base/text/time";
import { type Check, type CheckStatus, describeCheckStatus } from "../../core/checkpoints/checks";
import { holderOf, type Item, openItemsIn } from "../../core/checkpoints/items";
import { taskOf } from "../../core/checkpoints/task";
import { shownCommand } from "../../core/notes/check-lines";
import { asPlain } from "../shell/inert";
import { canUpdate, joinFacts } from "../shell/verdicts";
import type { Loaded } from "./extras";
import { briefAge, type Look, paged, type Row } from "./row";
import { rowBelow, type Shown } from "./shown";

const ITEMS_AT_FIRST = 3;

const ITEM_LOOKS: Readonly<Record<Item["kind"], { readonly icon: string; readonly spoken: string }>> = {
  blocked: { icon: "watch", spoken: "Waits for" },
  next: { icon: "arrow-right", spoken: "Next step" },
  open: { icon: "question", spoken: "Open question" },
  notVerified: { icon: "unverified", spoken: "Not verified" },
};

const CHECK_LOOKS: Readonly<Record<CheckStatus, Pick<Look, "icon" | "color">>> = {
  passed: { icon: "check", color: "testing.iconPassed" },
  failed: { icon: "close", color: "testing.iconFailed" },
  outdated: { icon: "beaker" },
};

/** What it waits for, the next step, then what is open. A later step gets its row once it is the next. */
export function itemRows(shown: Shown, { stepOf }: Loaded): Row[] {
  const task = taskOf(shown.open.state?.checkpoints ?? [], shown.checkpoint);
  const items = openItemsIn(task);
  const [step, writer] = [items.find(({ kind }) => kind === "next"), holderOf(task, "next")];
  // The editor refuses two rows with one id.
  const open = new Map(
    items.flatMap((item) => (item.kind === "next" || item.kind === "blocked" ? [] : [[item.text, item]])),
  );
  return [
    ...items.filter(({ kind }) => kind === "blocked").map((item) => itemRow(shown, item)),
    ...(step && writer ? [itemRow(shown, step, stepOf(writer, step.text))] : []),
    ...paged(shown.ref.root, `${shown.id}/items`, [...open.values()], (item) => itemRow(shown, item), ITEMS_AT_FIRST),
  ];
}

function itemRow(shown: Shown, { kind, text, writtenAt }: Item, present = text): Row {
  const label = asPlain(present);
  const written = writtenAt && describeAge(writtenAt, shown.open.project.now());
  const look: Look = {
    ...ITEM_LOOKS[kind],
    // By its text, so that the following one does not inherit the tick.
    id: `${kind}/${text}`,
    label,
    description: written ? "earlier" : undefined,
    hasCheckbox: vscode.workspace.isTrusted && canUpdate(shown.checkpoint),
    click: [kind === "next" ? "checkpoints.resume" : "checkpoints.preview", shown.ref],
  };
  const origin = written ? `Written ${written}, in an earlier checkpoint.` : null;
  const hint = kind === "next" ? "Click to resume." : null;
  return { ...rowBelow(shown, look, `${look.spoken}: ${label}`, origin, hint), kind, text };
}

export function checkRows(shown: Shown): Row[] {
  return shown.checkpoint.checks.map((check) => checkRow(shown, check));
}

function checkRow(shown: Shown, check: Check): Row {
  const { status, run, command } = check;
  const [label, result, now] = [shownCommand(check), describeCheckStatus(check), shown.open.project.now()];
  const look: Look = {
    ...CHECK_LOOKS[status],
    id: `check/${label}`,
    label,
    description: run && status === "outdated" ? status : joinFacts(result, run && briefAge(run.at, now)),
    traits: [canUpdate(shown.checkpoint) && "verifiable"],
    click: ["checkpoints.showCheckOutput", { ...shown.ref, command }],
  };
  const hint = run && "Click to see its last lines.";
  return {
    ...rowBelow(shown, look, label, joinFacts(result, run && `ran ${describeAge(run.at, now)}`), hint),
    command,
  };
}
