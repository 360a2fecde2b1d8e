import type { Checkpoint } from "../../core/checkpoints/model";
import { splitBoilerplate } from "./boilerplate";
import { type Content, html } from "./html";
import { fold, section } from "./lists";
import type { NoteRenderer } from "./markdown";

const KEY_AND_VALUE = /^([\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,60}):(?:\s+|$)(.*)/u;
/** Front matter may stand below blank lines or a title. */
const OPENING = /^(\s*(?:#[^\n]*\n\s*)?)---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;

/** What was written and is not yet on the page. The format's own parts are folded below it. */
export function renderNote(checkpoint: Checkpoint, renderer: NoteRenderer): Content {
  const render = (markdown: string): Content => {
    const { fields, text } = splitFrontMatter(markdown);
    const rows = fields.map(([key, value]) => html`<dt>${key}</dt><dd>${renderer.text(value)}</dd>`);
    const prose = renderer.blocks(text, checkpoint.title);
    if (rows.length === 0 && prose.markup === "") return null;
    return html`${rows.length > 0 && html`<dl>${rows}</dl>`}<div class="prose" dir="auto">${prose}</div>`;
  };
  const { words, rest } = splitBoilerplate(checkpoint);
  return [section("Note", render(words)), rest && fold("boilerplate", "Recorded with it", render(`${rest}\n`))];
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
