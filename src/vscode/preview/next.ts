import { describeAge } from "../../core/base/text/time";
import { asLine, asPlain } from "../shell/inert";
import { canUpdate } from "../shell/verdicts";
import type { Actions } from "./actions";
import type { PageFacts, ShownItem } from "./gather";
import { type Content, type Html, html } from "./html";
import { list } from "./lists";
import { NoteRenderer } from "./markdown";

const LABELS: Readonly<Record<ShownItem["kind"], string>> = {
  blocked: "Waits for",
  next: "Then",
  open: "Open",
  notVerified: "Not verified",
};

/** The next step, then all else that can be ticked off. */
export function renderNext(facts: PageFacts, actions: Actions): Html {
  const { checkpoint, items, now, gone, later, isTrusted } = facts;
  const renderer = new NoteRenderer(facts.presentNames, actions, "place");
  const mayClose = isTrusted && !gone && !later && canUpdate(checkpoint);
  const render = ({ kind, text, shown }: ShownItem, label?: string): Html => {
    const action = { kind: "command", command: "closeItem", with: { kind, text } } as const;
    const box = mayClose && actions.button(action, "", "box", `Mark as done: ${asLine(asPlain(shown), 80)}`);
    const lead = label && html`<span class="muted lead">${label}:</span>`;
    return html`${box}${lead}<div class="words" dir="auto">${renderer.blocks(shown)}</div>`;
  };
  const next = items.find(({ kind }) => kind === "next");
  const step = next ? render(next) : html`<span class="muted">None is written down.</span>`;
  // Another tool's note is shown whole below, so only what it leaves to do first is repeated here.
  const isRepeated = checkpoint.note.format === "free-form";
  const others = items.filter((item) => item !== next && (!isRepeated || item.kind === "blocked"));
  const rest = list(
    "items",
    others.map((item) => render(item, LABELS[item.kind])),
    "items",
  );
  const age: Content = next && describeOrigin(next, checkpoint.note.state?.automatic?.carried?.writtenAt, now);
  return html`<div class="card"><h2>Next step${age}</h2><div class="step">${step}</div>${rest}</div>`;
}

function describeOrigin({ writtenAt }: ShownItem, carriedFrom: number | undefined, now: Date): string {
  if (writtenAt !== null) return ` · written ${describeAge(writtenAt, now)}, in an earlier checkpoint`;
  return carriedFrom === undefined ? "" : ` · written ${describeAge(carriedFrom, now)}`;
}
