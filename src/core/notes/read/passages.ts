import { FILLER, SCAFFOLD_LABEL } from "../conventions";
import { NO_WORDS, type Words } from "../model";
import { type Block, type Item, indentOf } from "./blocks";
import { unquote } from "./front-matter";
import { cellsOf, isRow, isRowDivider } from "./labels";
import { fieldOf, isProse, type Meaning } from "./meanings";
import { headingText, type Outline, type Part } from "./outline";
import { asTyped, isPlaceholder } from "./values";
import { cueIn, saysNothing } from "./vocabulary";

/** A piece of someone's words. Lines count from 0, and `end` is the line after its last. */
export type Passage = {
  readonly field: keyof Words;
  readonly text: string;
  readonly line: number;
  readonly end: number;
  readonly part: Part;
};

type Unit = {
  readonly kind: "item" | "step" | "paragraph" | "code" | "heading";
  text: string;
  readonly line: number;
  end: number;
};

/** For each field, the meanings that fill it. A later group counts only when the earlier ones gave nothing. */
const STAND_INS: Partial<Record<keyof Words, readonly (readonly Meaning[])[]>> = {
  goal: [["goal"], ["task"]],
  state: [["state"], ["done"], ["status"]],
  next: [["first", "next"], ["remaining"], ["resume"]],
};

const TICKED = /^(?:\[[xX✓✔]\]|[✅✔☑✓]|~~(?:[^~]|~[^~]){1,400}~~(?:\W*$|\W{0,6}(?:done|✅|✓|\(|[-–—])))/iu;
const UNTICKED = /^(?:\[ \]|[⬜☐])\s*/u;

export function readPassages(outline: Outline): Passage[] {
  const inDialect = outline.format !== "free-form";
  const all: Passage[] = [];
  for (const part of outline.parts) {
    const field = fieldOf(part.meaning);
    if (!field || part.superseded || isPast(part)) continue;
    const isVerbatim = inDialect && part.item !== null && part.value !== "";
    for (const { text, line, end } of isProse(field) ? proseOf(outline, part) : listOf(outline, part, field)) {
      if (text === "" || text === FILLER || (saysNothing(text) && !(isVerbatim && isProse(field)))) continue;
      if (isVerbatim) all.push({ field, text, line, end, part });
      else if (isPlaceholder(text) || (inDialect && text.startsWith(`${SCAFFOLD_LABEL}:`))) continue;
      else if (field === "next" && TICKED.test(text)) continue;
      else
        all.push({
          field: field === "verified" && isDenied(text, inDialect) ? "notVerified" : field,
          text: isProse(field) ? text : text.replace(UNTICKED, "").replace(/^\[[xX]\]\s+/, ""),
          line,
          end,
          part,
        });
    }
  }
  all.sort((a, b) => a.line - b.line);
  return (Object.keys(NO_WORDS) as (keyof Words)[]).flatMap((field) => {
    const passages = all.filter((passage) => passage.field === field);
    if (passages.length < 2 || (inDialect && field === "state")) return passages;
    const groups = (STAND_INS[field] ?? []).map((group) =>
      group.flatMap((meaning) => passages.filter(({ part }) => part.meaning === meaning)),
    );
    return groups.find((group) => group.length > 0) ?? passages;
  });
}

export function wordsOf(passages: readonly Passage[]): Words {
  const list = (field: keyof Words): string[] =>
    passages.filter((passage) => passage.field === field).map(({ text }) => asTyped(text));
  const prose = (field: keyof Words): string | null => list(field).join("\n\n") || null;
  return {
    goal: prose("goal"),
    state: prose("state"),
    context: prose("context"),
    next: list("next"),
    verified: list("verified"),
    notVerified: list("notVerified"),
    decisions: list("decisions"),
    open: list("open"),
    avoid: list("avoid"),
  };
}

function isPast(part: Part): boolean {
  for (let holder = part.parent; holder; holder = holder.parent) if (holder.meaning === "earlier") return true;
  return false;
}

function isDenied(text: string, inDialect: boolean): boolean {
  return UNTICKED.test(text) || (!inDialect && cueIn(text.slice(0, 60))?.meaning === "notVerified");
}

function proseOf(outline: Outline, part: Part): Unit[] {
  const units = unitsOf(outline, part);
  const [first] = units;
  if (!first || units.length === 1)
    return units.map((unit) => (unit.kind === "heading" ? { ...unit, text: "" } : unit));
  const pieces = units.map((unit, index) => {
    const isValue = unit.line === part.line;
    const text = isValue
      ? unit.text
      : textOf(outline, unit.line, unit.end, 0, indentOf(outline.lines[unit.line] ?? ""));
    const previous = units[index - 1];
    const isTight =
      previous && (previous.end === unit.line || (previous.kind === unit.kind && /item|step/.test(unit.kind)));
    return (previous ? (isTight ? "\n" : "\n\n") : "") + text;
  });
  const isForm = units.every(({ text, kind }) => kind === "heading" || isPlaceholder(text));
  return isForm ? [] : [{ ...first, text: pieces.join(""), end: units.at(-1)?.end ?? first.end }];
}

/** One unit for each step, check or question. A subheading with its text is one; a line that only leads in to a list is none. */
function listOf(outline: Outline, part: Part, field: keyof Words): Unit[] {
  const list: Unit[] = [];
  const units = unitsOf(outline, part).flatMap((unit) =>
    isRow(outline.lines[unit.line] ?? "") && unit.line !== part.line ? rowsOf(outline, unit) : [unit],
  );
  let gathering: Unit["kind"] | "all" | null = null;
  for (const [index, unit] of units.entries()) {
    const last = list.at(-1);
    const following = units[index + 1];
    const isGroup = unit.kind === "heading" && outline.owners[unit.line]?.meaning === "group";
    const leadsIn = unit.kind === "paragraph" && /[:：]\**$/.test(unit.text);
    if (isGroup || unit.kind === "heading") gathering = null;
    if (isGroup || (leadsIn && gathering !== "all" && following?.kind === "step")) continue;
    if (
      last &&
      (gathering === "all" || gathering === unit.kind || (unit.kind === "code" && last.end >= unit.line - 1))
    ) {
      last.text += `\n${textOf(outline, unit.line, unit.end, 0, 0)}`;
      last.end = unit.end;
      continue;
    }
    if (unit.kind === "code" && field !== "next") continue;
    gathering = unit.kind === "heading" ? "all" : leadsIn ? "item" : null;
    list.push(unit.kind === "code" ? { ...unit, text: textOf(outline, unit.line + 1, unit.end - 1, 0, 0) } : unit);
  }
  return list;
}

function rowsOf({ lines }: Outline, table: Unit): Unit[] {
  return lines.slice(table.line, table.end).flatMap((row, offset): Unit[] => {
    const line = table.line + offset;
    if (isRowDivider(row) || isRowDivider(lines[line + 1] ?? "")) return [];
    const cells = cellsOf(row).map(({ text }) => text);
    const text = cells.filter((cell) => !/^[\W\d]{0,4}$/.test(cell) || /\p{L}/u.test(cell)).join(" — ");
    return [
      { kind: "step", text: cells.some((cell) => /^[✅✔]/u.test(cell)) ? `✅ ${text}` : text, line, end: line + 1 },
    ];
  });
}

/** The part's own text, block by block, without the parts inside it that mean something else. */
function unitsOf(outline: Outline, part: Part): Unit[] {
  const { lines, blocks, owners } = outline;
  const isOwn = (line: number): boolean =>
    owners[line] === part || (owners[line]?.meaning === "group" && holderOf(owners[line]) === part);
  const units: Unit[] = [];
  let line = part.line + 1;
  if (
    part.value !== "" &&
    !/^[|>][+-]?$/.test(part.kind === "field" || /^[a-z_]+$/.test(part.name) ? part.value : "")
  ) {
    const isWhole = part.item !== null || (part.kind === "label" && outline.format !== "free-form");
    while (
      line < part.end &&
      (isWhole || (part.kind !== "heading" && isOwn(line) && blocks[line]?.kind === "text" && !blocks[line]?.item))
    )
      line++;
    const rest =
      line > part.line + 1 ? `\n${textOf(outline, part.line + 1, line, 0, part.item?.column ?? 2, true)}` : "";
    const value = part.kind === "field" || /^[a-z_]+$/.test(part.name) ? unquote(part.value) : part.value;
    units.push({ kind: "paragraph", text: (value + rest).trimEnd(), line: part.line, end: line });
  }
  for (let afterRule = false; line < part.end; ) {
    const block = blocks[line] as Block;
    const start = line++;
    if (block.kind === "rule") afterRule = true;
    if (block.kind === "heading") afterRule = false;
    if (block.kind === "blank" || block.kind === "mark" || block.kind === "rule" || !isOwn(start)) continue;
    // What follows a rule with no heading of its own is the note's footer.
    if (afterRule && units.length > 0) continue;
    const item = outermostItem(block, part, start);
    const fieldItem = part.kind === "field" ? /^\s*-\s+/.exec(lines[start] ?? "")?.[0].length : undefined;
    if (item) {
      line = Math.min(item.end, part.end);
      while (line > start + 1 && blocks[line - 1]?.kind === "blank") line--;
      line = Math.max(line, start + 1);
      const isStep = item.ordered || (lines[start] ?? "").startsWith("[", item.column);
      units.push({
        kind: isStep ? "step" : "item",
        text: textOf(outline, start, line, item.column, item.column),
        line: start,
        end: line,
      });
    } else if (fieldItem) {
      units.push({ kind: "item", text: unquote(textOf(outline, start, line, fieldItem, 0)), line: start, end: line });
    } else if (
      block.kind === "heading" ||
      owners[start]?.line === start ||
      (/^\*\*[^*]+\*\*[:：]?\s*$/.test(lines[start] ?? "") && blocks[start - 1]?.kind !== "text" && line < part.end)
    ) {
      units.push({
        kind: "heading",
        text: headingText(lines[start] ?? "").replace(/^\d{1,2}[.)]\s+/, ""),
        line: start,
        end: line,
      });
    } else if (block.kind === "fence") {
      while (line < part.end && blocks[line]?.kind === "code") line++;
      if (line < part.end && blocks[line]?.kind === "fence") line++;
      units.push({ kind: "code", text: textOf(outline, start, line, 0, 0), line: start, end: line });
    } else {
      const continues = (next: number): boolean =>
        blocks[next]?.kind === "text" &&
        isOwn(next) &&
        blocks[next]?.item === block.item &&
        isRow(lines[next] ?? "") === isRow(lines[start] ?? "") &&
        !PLAIN_MARKER.test(lines[next] ?? "");
      while (line < part.end && continues(line)) line++;
      const marker = PLAIN_MARKER.exec(lines[start] ?? "")?.[0].length;
      const text = textOf(outline, start, line, marker ?? 0, indentOf(lines[start] ?? "")).replace(/^> ?/gm, "");
      units.push({
        kind: marker ? "step" : "paragraph",
        text: part.kind === "tag" ? text.replace(`</${part.name}>`, "").trim() : text,
        line: start,
        end: line,
      });
    }
  }
  return units;
}

/** List markers that Markdown does not know. */
const PLAIN_MARKER = /^[\s>]{0,8}(?:[•・●▪①-⑳]|\d{1,2}(?:[、）．]|[.)](?!\d))|[（(]\d{1,2}[)）]|(?<=> )[-*] )\s*/;

function holderOf(group: Part | null | undefined): Part | null {
  let holder = group?.parent ?? null;
  while (holder && (holder.meaning === null || holder.meaning === "group")) holder = holder.parent;
  return holder;
}

function outermostItem(block: Block, part: Part, line: number): Item | null {
  let outermost: Item | null = null;
  for (let item = block.item; item && item !== part.item; item = item.parent) if (item.line === line) outermost = item;
  return outermost;
}

/** The lines from `column` of the first on, the others less `indent`. */
function textOf(
  { lines }: Outline,
  start: number,
  end: number,
  column: number,
  indent: number,
  keepsStart = false,
): string {
  if (end === start + 1 && !keepsStart) return (lines[start] ?? "").slice(column).trim();
  const text = lines
    .slice(start, end)
    .map((line, index) => line.slice(index === 0 && column > 0 ? column : Math.min(indent, indentOf(line))).trimEnd())
    .join("\n");
  return keepsStart ? text : text.trim();
}
