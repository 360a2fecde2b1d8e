import type { NoteFormat } from "../../project/settings";
import { type Block, parseBlocks, type Range } from "./blocks";
import { dialectOf, HANDOFF_SCHEMA } from "./dialects";
import { findParts, headingText } from "./find-parts";
import { findFrontMatter } from "./front-matter";
import type { Part } from "./parts";
import { findWrapper } from "./wrapper";

export type Outline = {
  readonly format: NoteFormat | "free-form";
  /** With every column in its place, but a fence around the whole note and a terminal's colour codes blanked. */
  readonly lines: readonly string[];
  readonly blocks: readonly Block[];
  readonly frontMatter: Range | null;
  /** In order of appearance. */
  readonly parts: readonly Part[];
  /** For each line, the innermost part with a meaning that holds it. */
  readonly owners: readonly (Part | null)[];
  /** The lines of the note proper: all of them, unless a code fence wraps it. */
  readonly start: number;
  readonly end: number;
};

const ESCAPE = "\u001b";
const COLOUR_CODE = new RegExp(`${ESCAPE}\\[[\\d;]{0,20}m`, "g");
const blank = (text: string): string => " ".repeat(text.length);

/** A line copied from a web page has no-break spaces even where Markdown needs real ones. */
function withPlainSpaces(line: string): string {
  const isCopied = !line.trimEnd().includes(" ") || /^(?:#{1,6}|[-*+]|\d{1,9}[.)])\u00a0/.test(line);
  return isCopied ? line.replaceAll("\u00a0", " ") : line;
}

// How plain text heads an entry or a section: between bars, in brackets with a date, or by its number.
const BOXED = /(?<!.\n)^={4,} *\n(.+\n)((?:.+\n){0,3}?)={4,} *$/gm;
const BANNER =
  /^(?:[=-]{2,40} .{1,120} [=-]{2,40}|\[[^[\]\n]{0,120}\d{4}-\d\d-\d\d[^[\]\n]{0,120}\]|(?<!.\n)(?:session|run) #?\d+(?: ?[-–—:(].{0,120})?) *$/gim;

export function outlineOf(text: string): Outline {
  const isPasted = text.includes("\u00a0") || text.includes(ESCAPE);
  const lines = isPasted ? text.split("\n").map(withPlainSpaces) : text.split("\n");
  const wrapper = findWrapper(lines);
  for (const index of wrapper ?? []) lines[index] = "";
  const frontMatter = findFrontMatter(lines);
  const markdown = wrapper || isPasted ? lines.join("\n").replace(COLOUR_CODE, "") : text;
  if (isPasted) for (const [index, line] of lines.entries()) lines[index] = line.replace(COLOUR_CODE, blank);
  const blocks = parseBlocks(markdown.replace(BOXED, "***\n## $1$2***").replace(BANNER, "## $&"), lines, frontMatter);
  // What a chat said after the note is no part of its last section.
  for (const block of wrapper ? blocks.slice(wrapper[1]) : []) if (block.kind === "text") block.kind = "mark";
  const format = formatOf(lines, blocks, frontMatter);
  const parts = findParts(lines, blocks, frontMatter, format !== "free-form");
  const owners = new Array<Part | null>(lines.length).fill(null);
  for (const part of parts) {
    // Labels that share a line leave it to the first.
    if (!part.meaning || owners[part.line]?.line === part.line) continue;
    for (let line = part.line; line < part.end; line++) owners[line] = part;
  }
  const start = wrapper ? wrapper[0] + 1 : 0;
  return { format, lines, blocks, frontMatter, parts, owners, start, end: wrapper?.[1] ?? lines.length };
}

function formatOf(lines: readonly string[], blocks: readonly Block[], frontMatter: Range | null): Outline["format"] {
  const fields = frontMatter ? lines.slice(frontMatter.start, frontMatter.end) : [];
  if (fields.some((line) => HANDOFF_SCHEMA.test(line))) return "agent-handoff";
  const headings = lines.filter((_, index) => blocks[index]?.kind === "heading").map(headingText);
  return dialectOf(headings[0] ?? "", headings);
}
