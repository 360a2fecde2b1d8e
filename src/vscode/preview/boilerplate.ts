import { isOurs } from "../../core/checkpoints/catalog";
import type { Checkpoint } from "../../core/checkpoints/model";
import { commandOnLine } from "../../core/notes/check-lines";
import { FILLER } from "../../core/notes/conventions";
import { ITEM_LISTS } from "../../core/notes/model";
import { analyseNote } from "../../core/notes/read/analyse";
import { isFact, type Meaning } from "../../core/notes/read/meanings";
import type { Outline } from "../../core/notes/read/outline";
import { fieldsIn, type SectionLayout } from "../../core/notes/write/layouts";
import { findRegion, layoutOf, linesIn } from "../../core/notes/write/regions";

/** Where a line of a note goes in the page. `nowhere` is for filler, and for what the top of the page has said. */
type Place = "words" | "rest" | "nowhere";

const RECORDS: ReadonlySet<Meaning | null> = new Set(["title", "git", "generated"]);
const FILE_LISTS: ReadonlySet<Meaning | null> = new Set(["files", "uncommitted"]);

/** Tells what somebody wrote from what the note's format put around it. A note in no format is all words. */
export function splitBoilerplate(checkpoint: Checkpoint): { words: string; rest: string } {
  const { body, format } = checkpoint.note;
  if (format === "free-form") return { words: body, rest: "" };
  const { outline, passages } = analyseNote(body, checkpoint.path);
  const isOurNote = isOurs(checkpoint);
  const places = outline.lines.map((_, line) => placeOfLine(outline, line, isOurNote));
  for (const section of layoutOf(outline).filter((each) => isBoilerplate(each, isOurNote))) {
    const region = findRegion(outline, section);
    for (const line of region ? linesIn(region) : []) if (places[line] === "words") places[line] = "rest";
  }
  for (const { field, line, end } of passages) {
    if (ITEM_LISTS.some((list) => list === field)) places.fill("nowhere", line, end);
  }
  return { words: textAt(outline, places, "words"), rest: textAt(outline, places, "rest") };
}

function placeOfLine({ lines, owners, frontMatter, blocks }: Outline, line: number, isOurNote: boolean): Place {
  const text = lines[line] ?? "";
  if (frontMatter && line >= frontMatter.start && line < frontMatter.end) return "rest";
  if (blocks[line]?.kind === "code") return "words";
  if (text.replace(/^(?:-|1\.) /, "") === FILLER || commandOnLine(text) !== null) return "nowhere";
  const owner = owners[line];
  if (owner?.kind !== "label" || owner.line !== line) return "words";
  const { meaning } = owner;
  return isFact(meaning) || RECORDS.has(meaning) || (isOurNote && FILE_LISTS.has(meaning)) ? "rest" : "words";
}

/** Other tools let the writer annotate the list of files, and choose the commands to resume with. */
function isBoilerplate(section: SectionLayout, isOurNote: boolean): boolean {
  const { heading, opening, observed, othersLines, optional } = section;
  if (heading === null || fieldsIn(section).length > 0) return false;
  return Boolean(isOurNote ? opening || observed : (opening && !optional) || othersLines);
}

/** The lines of one place, under those headings that are left with any. The page has a title of its own. */
function textAt({ lines, blocks }: Outline, places: readonly Place[], place: Place): string {
  const kept: string[] = [];
  let waiting: string[] = [];
  const levelOf = (text: string): number => /^\s*(#*)/.exec(text)?.[1]?.length ?? 0;
  const title = lines.findIndex((text, line) => blocks[line]?.kind === "heading" && levelOf(text) === 1);
  lines.forEach((text, line) => {
    const level = blocks[line]?.kind === "heading" ? levelOf(text) : 0;
    if (level > 0) waiting = [...waiting.filter((above) => levelOf(above) < level), ...(line === title ? [] : [text])];
    else if (text.trim() === "" && blocks[line]?.kind !== "code") kept.push("");
    else if (places[line] === place) kept.push(...waiting.splice(0), text);
  });
  return kept.join("\n").replace(/^\n+|\n+$/g, "");
}
