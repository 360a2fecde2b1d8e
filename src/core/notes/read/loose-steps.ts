import { fieldOf, isProse, type Meaning } from "./meanings";
import type { Outline } from "./outline";
import { type Passage, unlistedPart } from "./parts";
import { isPlaceholder, isUnticked, withoutBox } from "./values";
import { exactTerm, paddedTerm, saysNothing } from "./vocabulary";

const LONGEST_LINE = 2000;
const MAY_HOLD_STEPS = new Set<Meaning | null>([null, "title", "history", "open"]);
// The first words of a sentence, up to what may join them to a step: "The next step is to", "Next,", "下一步是".
const LEAD =
  /(?<=^|[.!;]\s|,\s(?=the )|[。；，])[*_\s]{0,4}(?:(?:the|my|our|der|la|le|el|o|a)\s)?([^.,:;。，：、`]{1,32}?)(?:[*_]{0,2}[:：,，、][*_]{0,2}\s?|\s(?:is(?: to)?|(?:will|would|should) be(?: to)?|ist|est(?: de)?|consiste à|es|é|—)\s|[是は는은]\s?)/giu;
const POINTED_AT = /\s*[*(]*(?:←|<-+|⬅️?|👈)\s*\**(?:next|here|you are here|resume here|start here)\b.*$/i;

/** For a note with no part for its steps: a sentence that names the next one, else its unticked boxes. */
export function looseSteps(outline: Outline, superseded: readonly boolean[]): Passage[] {
  const { lines, blocks, owners } = outline;
  const boxes: Passage[] = [];
  for (const [line, whole] of lines.entries()) {
    const block = blocks[line];
    const about = owners[line]?.meaning ?? null;
    if (block?.kind !== "text" || superseded[line] || !(MAY_HOLD_STEPS.has(about) || isProse(fieldOf(about)))) continue;
    const text = whole.slice(block.item?.line === line ? block.item.column : 0, LONGEST_LINE).trim();
    const named = stepInSentence(text) ?? (POINTED_AT.test(text) ? text.replace(POINTED_AT, "") : null);
    if (named) return [stepAt(line, withoutBox(named))];
    const task = isUnticked(text) ? withoutBox(text) : "";
    if (task !== "" && !isPlaceholder(task) && !saysNothing(task)) boxes.push(stepAt(line, task));
  }
  // "# Next session: round the totals" names a step, and "# Next session: start here" does not.
  const title = outline.parts.find(({ meaning }) => meaning === "title");
  const announced = (title && boxes.length === 0 && stepInSentence(title.name)) || "";
  return title && /^\p{L}\S* \S+ \S/u.test(announced) ? [stepAt(title.line, announced)] : boxes;
}

export function stepInSentence(text: string): string | null {
  for (const match of text.slice(0, LONGEST_LINE).matchAll(LEAD)) {
    const lead = match[1] as string;
    const meaning = (exactTerm(lead) ?? paddedTerm(lead))?.meaning;
    // "The first step was …" may as well begin a story, and "Tomorrow is …" a date.
    if (meaning !== "next" && !(meaning === "first" && /next/i.test(lead))) continue;
    if (/^tomorrow$/i.test(lead) && !/[:,]\W*$/.test(match[0])) continue;
    const [step = ""] = text.slice(match.index + match[0].length).split(/(?<=[.!])\s(?=\p{Lu})|(?<=。)/u, 1);
    if (step !== "" && !saysNothing(step)) return step;
  }
  return null;
}

function stepAt(line: number, text: string): Passage {
  const part = unlistedPart({ name: "", value: text, column: 0 }, "remaining", line);
  return { field: "next", text, line, end: line + 1, part };
}
