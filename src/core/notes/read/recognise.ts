import { PRIVATE_FOLDER } from "../locations";
import type { Analysis } from "./analyse";
import { parseLabel } from "./labels";
import { fieldOf, isFact } from "./meanings";
import type { Part } from "./parts";
import { shows } from "./signs";
import { cellsOf, isRow, isRowDivider } from "./tables";
import { isPlaceholder, withoutBox } from "./values";
import { namesANote } from "./vocabulary";

/** A form is no checkpoint; nor are most files in the private folder, which people use for anything. */
export function isCheckpoint(analysis: Analysis, path: string): boolean {
  if (isBlankForm(analysis)) return false;
  return !isInPrivateFolder(path) || analysis.format !== "free-form" || looksLikeCheckpoint(analysis);
}

export function isInPrivateFolder(path: string): boolean {
  return path.startsWith(`${PRIVATE_FOLDER}/`);
}

function looksLikeCheckpoint({ outline, facts, passages }: Analysis): boolean {
  const has = (wanted: string): boolean => passages.some(({ field }) => field === wanted);
  // Any list of chores has things to do.
  const namesNextStep = passages.some(({ part }) => part.meaning === "next" || part.meaning === "first");
  const strong = [namesANote(facts.title?.value ?? ""), facts.branch ?? facts.commit];
  const weak = [
    has("goal"),
    has("state"),
    has("next") && !namesNextStep,
    outline.parts.some(({ meaning }) => meaning === "date" || meaning === "files"),
  ];
  const weight = 2 * strong.filter(Boolean).length + weak.filter(Boolean).length;
  return weight >= (namesNextStep || (has("next") && facts.branch) ? 2 : 4);
}

// <the goal>, [Describe it] that is neither a link nor a box, {{DATE}}, YYYY-MM-DD.
const BLANKS = /<[^<>]{2,200}>|\[[^[\]]{2,200}\](?![([/])|\{[^{}]{2,100}\}|YYYY-MM-DD|HH:MM|path\/to\/\S*/g;

function isBlankForm({ outline, facts }: Analysis): boolean {
  if (facts.commit || facts.createdAt?.at) return false;
  const { lines, blocks, parts, owners } = outline;
  const tagLines = new Set(parts.filter(({ kind }) => kind === "tag").map(({ line }) => line));
  const hasBlankFact = parts.some(
    ({ meaning, value, line, end }) =>
      isFact(meaning) &&
      (value === ""
        ? end === line + 1 || isLeftBlank(lines[line + 1] ?? "")
        : isLeftBlank(value) || PROMPT.test(value)),
  );
  let [blanks, answers] = [0, 0];
  for (const [index, whole] of lines.entries()) {
    const block = blocks[index];
    if ((block?.kind !== "text" && block?.kind !== "code") || isRowDivider(whole)) continue;
    if (isRowDivider(lines[index + 1])) continue;
    const line = whole.slice(block.item?.line === index ? block.item.column : 0).slice(0, 400);
    const text = tagLines.has(index) ? line.replace(/<\/?[\w-]+>/g, "") : line;
    const value = valueIn(text);
    if (isLeftBlank(value) || (PROMPT.test(value.trim()) && (hasBlankFact || shows("instruction", value)))) blanks++;
    else if (/[\p{L}\d]/u.test(value) && !isInstruction(value, owners[index] ?? null)) answers++;
  }
  if (answers === 0) return blanks + parts.filter(({ meaning }) => fieldOf(meaning)).length >= 2;
  // A blank where the date or the branch belongs outweighs a form's instructions.
  return blanks >= 3 && blanks >= (hasBlankFact ? answers / 2 : answers * 1.5);
}

/** Without its label, its box, or the first cell of its row. */
function valueIn(line: string): string {
  const [, ...cells] = isRow(line) ? cellsOf(line) : [];
  return cells.length > 0 ? cells.map(({ text }) => text).join(" ") : withoutBox(parseLabel(line, 0)?.value ?? line);
}

// In brackets or italics, which only a form's other blanks tell from an answer.
const PROMPT = /^(?:[(（][^()（）]*[)）]|_[^_]+_|\*[^*]+\*)\.?$/;
const STAND_IN = /^(?:todo|tbd|[TDJД]{2}[./][MМ]{2}[./][JYAГ]{4}|[AJ]{4}-MM-[DTJ]{2}|_{3,}.{0,12})\.?$/i;

export function isLeftBlank(value: string): boolean {
  const letters = (text: string): number => text.replace(/[^\p{L}\d]/gu, "").length;
  const text = value.trim();
  return isPlaceholder(text) || STAND_IN.test(text) || letters(value.replace(BLANKS, "")) * 2 < letters(value);
}

/** What a form says of itself, above its sections. */
function isInstruction(text: string, owner: Part | null): boolean {
  if (owner?.kind === "field" && owner.meaning === "status") return true;
  return fieldOf(owner?.meaning ?? null) === null && shows("instruction", text);
}
