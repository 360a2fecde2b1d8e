import { FILLER, SCAFFOLD_LABEL } from "../conventions";
import type { Words } from "../model";
import type { Log } from "./entries";
import { ownMeaning } from "./labels";
import { fieldOf, isProse, type Meaning } from "./meanings";
import type { Outline } from "./outline";
import { holderOf, isInside, type Part } from "./parts";
import { cellsOf, isRow, isRowDivider } from "./tables";
import { textOf, type Unit, unitsOf } from "./units";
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

/** Of the passages for one field, only those of the lowest rank count: a list of what remains stands in for next steps. */
const RANKS: Partial<Record<Meaning, number>> = { task: 1, done: 1, status: 2, remaining: 2, resume: 3 };
const RANK_OF_THE_PAST = 10;
const LONGEST_MERE_LEAD_IN = 50;

const TICKED = /^(?:\[[xX✓✔]\]|\**[✅✔☑✓]|~~(?:[^~]|~[^~]){1,400}~~(?:\W{0,6}$|\W{0,6}(?:done|✅|✓|\(|[-–—])))/i;
const BOX = /^(?:\[[ xX]\]|[⬜☐])\s*/;
const EMPTY_BOX = /^(?:\[ \]|[⬜☐⏳])/;
// Typed words never hold a bare TODO in a dialect: writing escapes it.
const PROMPT = new RegExp(`^(?:[^:\\n]{1,40}: )?${SCAFFOLD_LABEL}(?::|$)`);

/** In order within each field, but for a step that the note calls the first. */
export function readPassages(outline: Outline, log: Log): Passage[] {
  const inDialect = outline.format !== "free-form";
  const best = new Map<keyof Words, { rank: number; passages: Passage[] }>();
  for (const part of outline.parts) {
    const field = fieldOf(part.meaning);
    if (!field || part.superseded) continue;
    const units = unitsOf(outline, part);
    const isVerbatim = inDialect && part.item !== null;
    for (const unit of isProse(field)
      ? asProse(outline, part, units)
      : isVerbatim
        ? asOne(outline, part, units)
        : asList(outline, units, field)) {
      const passage = passageOf(unit, field, part, inDialect);
      if (!passage) continue;
      const rank = rankOf(part, log, inDialect);
      const known = best.get(passage.field);
      if (known?.rank === rank) known.passages.push(passage);
      else if (!known || rank < known.rank) best.set(passage.field, { rank, passages: [passage] });
    }
  }
  const all: Passage[] = [];
  for (const [field, { passages }] of best) {
    if (passages.length > 1)
      passages.sort(
        (a, b) => Number(b.part.meaning === "first") - Number(a.part.meaning === "first") || a.line - b.line,
      );
    for (const passage of field === "goal" && !inDialect ? passages.slice(0, 1) : passages) all.push(passage);
  }
  return all;
}

export function wordsOf(passages: readonly Passage[]): Words {
  const prose = { goal: null, state: null, context: null } as Record<"goal" | "state" | "context", string | null>;
  const lists = { next: [], verified: [], notVerified: [], decisions: [], open: [], avoid: [] } as Record<
    Exclude<keyof Words, keyof typeof prose>,
    string[]
  >;
  for (const { field, text } of passages) {
    if (isProse(field)) prose[field] = (prose[field] === null ? "" : `${prose[field]}\n\n`) + asTyped(text);
    else lists[field].push(asTyped(text));
  }
  return Object.assign(prose, lists);
}

function rankOf(part: Part, { newest }: Log, inDialect: boolean): number {
  const field = fieldOf(part.meaning);
  if (inDialect) return field === "next" ? (RANKS[part.meaning as Meaning] ?? 0) : 0;
  const around = holderOf(part.parent)?.meaning ?? "title";
  const isInNewest = newest !== null && part.line >= newest.part.line && part.line < newest.end;
  // A "Next:" inside a report on one piece of work yields to the note's own section.
  const isInPassing = part.kind !== "heading" && part.kind !== "tag" && around !== "title" && !isInNewest;
  const own =
    field === "next" && fieldOf(around) === "next"
      ? Math.min(RANKS[around] ?? 0, RANKS[part.meaning as Meaning] ?? 0)
      : (RANKS[part.meaning as Meaning] ?? 0);
  const isWeak = (field === "next" || field === "goal") && isInPassing && fieldOf(around) !== field;
  return own + (isWeak ? 1.5 : 0) + (isInside(part, "history") && !isInNewest ? RANK_OF_THE_PAST : 0);
}

function passageOf({ text, line, end }: Unit, field: keyof Words, part: Part, inDialect: boolean): Passage | null {
  if (text === "" || (inDialect && PROMPT.test(text))) return null;
  if (inDialect && part.item && ownMeaning(part.name, true)) return { field, text, line, end, part };
  if (text === FILLER || saysNothing(text) || isPlaceholder(text) || (field === "next" && TICKED.test(text)))
    return null;
  // "task: 3" and "context: default" are a tool's settings.
  if (isProse(field))
    return part.kind === "field" && part.meaning !== "status" && /^[\w./-]+$/.test(text)
      ? null
      : { field, text, line, end, part };
  const isDenied =
    field === "verified" &&
    (EMPTY_BOX.test(text) || (!inDialect && cueIn(text.slice(0, 60))?.meaning === "notVerified"));
  const bare = text.replace(BOX, "");
  return bare === "" ? null : { field: isDenied ? "notVerified" : field, text: bare, line, end, part };
}

/** A labelled bullet's text is one piece, also when it starts on the next line. */
function asOne(outline: Outline, part: Part, units: readonly Unit[]): readonly Unit[] {
  if (part.value !== "" || units.length === 0) return units;
  return [
    {
      kind: "paragraph",
      text: textOf(outline, part.line + 1, part.end, part.item?.column),
      line: part.line,
      end: part.end,
    },
  ];
}

/** A lone item loses its marker; several blocks stay the Markdown that they are. */
function asProse(outline: Outline, part: Part, units: readonly Unit[]): readonly Unit[] {
  if (part.item && outline.format !== "free-form") return asOne(outline, part, units);
  const kept = units.filter(
    ({ text, kind }) =>
      kind === "heading" ||
      !(text === FILLER || isPlaceholder(text) || (outline.format !== "free-form" && PROMPT.test(text))),
  );
  while (kept.at(-1)?.kind === "heading") kept.pop();
  const [first] = kept;
  if (!first || kept.length === 1) return kept;
  const pieces = kept.map((unit, index) => {
    const previous = kept[index - 1];
    const isTight =
      previous?.end === unit.line || (previous?.kind === unit.kind && (unit.kind === "item" || unit.kind === "step"));
    const text =
      unit.line === part.line ? unit.text : textOf(outline, unit.line, unit.end).replace(`</${part.name}>`, "");
    return (previous ? (isTight ? "\n" : "\n\n") : "") + text;
  });
  return [{ ...first, text: pieces.join(""), end: kept.at(-1)?.end ?? first.end }];
}

/**
 * One unit for each step, check or question. A subheading is one together with its text, or with the first of the
 * numbered steps that it heads. A line that ends in a colon takes the bullets under it; a short one yields to steps.
 */
function asList(outline: Outline, blocks: readonly Unit[], field: keyof Words): readonly Unit[] {
  if (blocks.every(({ kind }) => kind === "item" || kind === "step")) return blocks;
  const units = blocks.flatMap((unit) =>
    unit.kind === "paragraph" && isRow(unit.text) ? rowsOf(outline, unit) : [unit],
  );
  const list: Unit[] = [];
  let gathering: "item" | "all" | null = null;
  let topic = "";
  for (const [index, unit] of units.entries()) {
    const last = list.at(-1);
    const following = units[index + 1]?.kind;
    const owner = outline.owners[unit.line];
    // What follows the colon in "## Next: the tax rules" heads what stands below, if anything does.
    const isTopic = owner?.kind === "heading" && owner.line === unit.line && owner.meaning !== "group";
    const headsSteps = following === "step" || (isTopic && following === "item");
    if (unit.kind === "heading" || isTopic) {
      const isGroup = owner?.meaning === "group" && owner.line === unit.line;
      topic = headsSteps && !isGroup ? `${unit.text.replace(/[:：](?=\**$)/, "")} — ` : "";
      gathering = isGroup || headsSteps ? null : "all";
      if (gathering) list.push(unit);
    } else if (
      last &&
      (gathering === "all" ||
        gathering === unit.kind ||
        (unit.kind === "code" && (field === "next" || gathering !== null)))
    ) {
      list[list.length - 1] = { ...last, text: `${last.text}\n${textOf(outline, unit.line, unit.end)}`, end: unit.end };
    } else if (unit.kind === "code") {
      if (field === "next") list.push({ ...unit, text: textOf(outline, unit.line + 1, unit.end - 1) });
    } else {
      const leadsIn: boolean = unit.kind === "paragraph" && /[:：]\**$/.test(unit.text.slice(-4));
      gathering = leadsIn ? "item" : null;
      if (leadsIn && headsSteps && unit.text.length <= LONGEST_MERE_LEAD_IN) continue;
      const takesTopic = topic !== "" && field === "next" && !TICKED.test(unit.text);
      list.push(takesTopic ? { ...unit, text: topic + unit.text.replace(BOX, "") } : unit);
      if (takesTopic) topic = "";
    }
  }
  return list;
}

/** Each row's cells in a line, without the header and without numbers and marks. */
function rowsOf({ lines }: Outline, table: Unit): Unit[] {
  return lines.slice(table.line, table.end).flatMap((row, offset): Unit[] => {
    const line = table.line + offset;
    if (isRowDivider(row) || isRowDivider(lines[line + 1])) return [];
    const cells = cellsOf(row).map(({ text }) => text);
    const text = cells.filter((cell) => cell.length > 6 || /\p{L}/u.test(cell)).join(" — ");
    return [
      { kind: "step", text: cells.some((cell) => /^[✅✔]/.test(cell)) ? `[x] ${text}` : text, line, end: line + 1 },
    ];
  });
}
