import { PRIVATE_FOLDER } from "../locations";
import type { Analysis } from "./analyse";
import { parseLabel } from "./labels";
import { fieldOf } from "./meanings";
import { isPlaceholder } from "./values";
import { namesANote } from "./vocabulary";

/** A form is no checkpoint; nor are most files in the private folder, which people use for anything. */
export function isCheckpoint(analysis: Analysis, path: string): boolean {
  if (analysis.format === "agent-handoff" && analysis.facts.createdAt?.at) return true;
  if (isBlankForm(analysis)) return false;
  return !isPrivate(path) || analysis.format !== "free-form" || looksLikeCheckpoint(analysis);
}

export function isPrivate(path: string): boolean {
  return path.startsWith(`${PRIVATE_FOLDER}/`);
}

function looksLikeCheckpoint({ outline, facts, passages }: Analysis): boolean {
  const fields = new Set(passages.map(({ field }) => field));
  const signs = [
    namesANote(facts.title?.value ?? ""),
    facts.branch ?? facts.commit,
    fields.has("goal") || fields.has("state"),
    outline.parts.some(({ meaning }) => meaning === "date" || meaning === "files"),
  ].filter(Boolean).length;
  return (
    signs >= (fields.has("next") ? 2 : 3) ||
    (fields.has("next") &&
      ((signs > 0 && Boolean(facts.branch ?? facts.commit)) || namesANote(facts.title?.value ?? "")))
  );
}

function isBlankForm({ outline, facts }: Analysis): boolean {
  if (facts.commit || facts.createdAt?.at) return false;
  let [blanks, answers] = [0, 0];
  for (const [index, line] of outline.lines.entries()) {
    const block = outline.blocks[index];
    if (block?.kind !== "text" || (outline.owners[index]?.line === index && outline.owners[index]?.kind === "tag"))
      continue;
    const start = block.item?.line === index ? block.item.column : 0;
    const value = (parseLabel(line, start)?.value ?? line.slice(start)).replace(/^\[ \]/, "").trim();
    if (value === "" || isPlaceholder(value) || isPlaceholder(line.slice(start).trim()) || value.includes("path/to/"))
      blanks++;
    else answers++;
  }
  const sections = outline.parts.filter(({ meaning }) => fieldOf(meaning)).length;
  return answers === 0 ? blanks + sections >= 2 : blanks >= 3 && blanks >= 1.5 * answers;
}
