import { FILLER } from "../../core/notes/conventions";
import type { Note } from "../../core/notes/model";
import { type Html, html } from "./html";
import type { NoteRenderer } from "./markdown";

const KEY_AND_VALUE = /^([\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,60}):(?:\s+|$)(.*)/u;
/** Front matter may stand below blank lines or a title. */
const OPENING = /^(\s*(?:#[^\n]*\n\s*)?)---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;
/** A section that the format demands, and that the save had nothing for. */
const EMPTY_SECTION = new RegExp(String.raw`^## .*\n+(?:- |1\. )?${FILLER.replace(".", "\\.")}\n+(?=## )`, "gm");

/** All that a note says: its front matter as a table, then its text. */
export function renderNoteBody(note: Note, title: string, renderer: NoteRenderer): Html {
  const { fields, text } = splitFrontMatter(note.body);
  if (fields.length === 0 && text.trim() === "") return html`<p class="muted">There is no text to show.</p>`;
  const rows = fields.map(([key, value]) => html`<dt>${key}</dt><dd>${renderer.text(value)}</dd>`);
  // The page's header already says all that a reader wants from this format's dozen fields.
  const open = note.format !== "agent-handoff" && html` open`;
  const table = html`<details id="front-matter"${open}><summary id="front-matter-summary">Front matter</summary><dl>${rows}</dl></details>`;
  return html`${rows.length > 0 && table}<div class="prose" dir="auto">${renderer.blocks(text.replace(EMPTY_SECTION, ""), title)}</div>`;
}

function splitFrontMatter(body: string): { fields: [key: string, value: string][]; text: string } {
  const opening = OPENING.exec(body);
  const rest = body.slice(opening?.[0].length);
  const closing = opening && CLOSING.exec(rest);
  const lines = closing ? rest.slice(0, closing.index).trim().split("\n") : [];
  // Otherwise these are two rules with prose between them.
  if (!closing || !KEY_AND_VALUE.test(lines[0] ?? "")) return { fields: [], text: body };
  const fields: [string, string][] = [];
  for (const line of lines) {
    const [, key, value = ""] = KEY_AND_VALUE.exec(line) ?? [];
    const last = fields.at(-1);
    if (key !== undefined) fields.push([key, value]);
    else if (last) last[1] += last[1] === "" ? line.trimStart() : `\n${line.replace(/^ {2}/, "")}`;
  }
  return { fields, text: `${opening?.[1]}\n${rest.slice(closing.index + closing[0].length)}` };
}
