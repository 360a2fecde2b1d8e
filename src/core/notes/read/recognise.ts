import { PRIVATE_FOLDER } from "../locations";
import type { Analysis } from "./analyse";
import { parseLabel } from "./labels";
import { fieldOf, isFact } from "./meanings";
import { isRowDivider } from "./tables";
import { isPlaceholder } from "./values";
import { namesANote } from "./vocabulary";

/** A form is no checkpoint; nor are most files in the private folder, which people use for anything. */
export function isCheckpoint(analysis: Analysis, path: string): boolean {
  if (isBlankForm(analysis)) return false;
  return !isPrivate(path) || analysis.format !== "free-form" || looksLikeCheckpoint(analysis);
}

export function isPrivate(path: string): boolean {
  return path.startsWith(`${PRIVATE_FOLDER}/`);
}

function looksLikeCheckpoint({ outline, facts, passages }: Analysis): boolean {
  const has = (wanted: string): boolean => passages.some(({ field }) => field === wanted);
  const strong = [namesANote(facts.title?.value ?? ""), facts.branch ?? facts.commit];
  const weak = [
    has("goal"),
    has("state"),
    outline.parts.some(({ meaning }) => meaning === "date" || meaning === "files"),
  ];
  const weight = 2 * strong.filter(Boolean).length + weak.filter(Boolean).length;
  return weight >= (has("next") ? 2 : 4);
}

// <the goal>, [Describe it] that is neither a link nor a box, {{DATE}}, YYYY-MM-DD.
const BLANKS = /<[^<>]{2,200}>|\[[^[\]]{2,200}\](?![([/])|\{[^{}]{2,100}\}|YYYY-MM-DD|HH:MM|path\/to\/\S*/g;

function isBlankForm({ outline, facts }: Analysis): boolean {
  if (facts.commit || facts.createdAt?.at) return false;
  const { lines, blocks, parts } = outline;
  const tagLines = new Set(parts.filter(({ kind }) => kind === "tag").map(({ line }) => line));
  let [blanks, answers] = [0, 0];
  for (const [index, whole] of lines.entries()) {
    const block = blocks[index];
    if ((block?.kind !== "text" && block?.kind !== "code") || isRowDivider(whole)) continue;
    const line = whole.slice(block.item?.line === index ? block.item.column : 0).slice(0, 400);
    const text = tagLines.has(index) ? line.replace(/<\/?[\w-]+>/g, "") : line;
    const value = parseLabel(text, 0)?.value ?? text;
    if (isLeftBlank(value)) blanks++;
    else if (/[\p{L}\d]/u.test(value)) answers++;
  }
  if (answers === 0) return blanks + parts.filter(({ meaning }) => fieldOf(meaning)).length >= 2;
  // A blank where the date or the branch belongs outweighs a form's instructions.
  const hasBlankFact = parts.some(({ meaning, value }) => isFact(meaning) && isPlaceholder(value));
  return blanks >= 3 && blanks >= (hasBlankFact ? answers / 2 : answers * 1.5);
}

function isLeftBlank(value: string): boolean {
  const letters = (text: string): number => text.replace(/[^\p{L}\d]/gu, "").length;
  return isPlaceholder(value.trim()) || letters(value.replace(BLANKS, "")) * 2 < letters(value);
}
