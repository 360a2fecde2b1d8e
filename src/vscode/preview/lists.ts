import { shorten } from "../../core/base/text/words";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Actions } from "./actions";
import { type Content, type Html, html } from "./html";

const ROWS_AT_FIRST = 8;
const MOST_ROWS = 500;
export const LONGEST_TITLE = 300;

export function section(heading: string, content: Content): Content {
  return content && html`<h2>${heading}</h2>${content}`;
}

/** Nothing for no rows. A long list shows its start, and folds the rest. */
export function list(id: string, rows: readonly Html[], look = "rows"): Html | null {
  if (rows.length === 0) return null;
  const of = (some: readonly Html[]): Html =>
    html`<ul class="${look}">${some.map((row) => html`<li>${row}</li>`)}</ul>`;
  if (rows.length <= ROWS_AT_FIRST + 2) return of(rows);
  const unlisted = rows.length > MOST_ROWS && html`<p class="muted">Only the first ${MOST_ROWS} are listed.</p>`;
  const rest = fold(`${id}-more`, `${rows.length - ROWS_AT_FIRST} more`, [
    of(rows.slice(ROWS_AT_FIRST, MOST_ROWS)),
    unlisted,
  ]);
  return html`${of(rows.slice(0, ROWS_AT_FIRST))}${rest}`;
}

/** The page remembers by `id` whether it was open. */
export function fold(id: string, summary: Content, content: Content, isOpen = false): Html {
  const open = isOpen && html` open`;
  return html`<details id="${id}"${open}><summary id="${id}-summary">${summary}</summary>${content}</details>`;
}

export function row(main: Content, aside?: Content): Html {
  return html`<span class="main">${main}</span>${aside ? html`<span class="aside">${aside}</span>` : null}`;
}

export function withCommas(parts: readonly Content[]): Content {
  return parts.map((part, index) => [index > 0 && ", ", part]);
}

export function linkTo({ path, title }: JudgedCheckpoint, actions: Actions): Html {
  return actions.link({ kind: "checkpoint", path }, shorten(title, LONGEST_TITLE));
}
