import { FILLER, SCAFFOLD_LABEL } from "../conventions";
import type { Words } from "../model";
import { findDate } from "./dates";
import { isInNewest, type Log, lastResumption } from "./entries";
import { asList, asOne, asProse } from "./joining";
import { ownMeaning } from "./labels";
import { looseSteps } from "./loose-steps";
import { fieldOf, isProse, type Meaning } from "./meanings";
import type { Outline } from "./outline";
import { holderOf, isInside, type Part, type Passage } from "./parts";
import { deniesCheck } from "./signs";
import { type Unit, unitsOf } from "./units";
import { asTyped, isDone, isPlaceholder, isTicked, isUnticked, withoutBox } from "./values";
import { cueIn, saysNothing } from "./vocabulary";

export type { Passage };

const ONLY_PLANNED = 10;
// Only a field's nearest passages count, so what remains stands in for next steps where a note has none.
const DISTANCES: Partial<Record<Meaning, number>> = {
  task: 2,
  done: 2,
  status: 4,
  remaining: 4,
  resume: 6,
  plan: ONLY_PLANNED,
};
const SAID_IN_PASSING = 3;
const SAID_EARLIER = 9;
const SAID_IN_THE_PAST = 20;

const ALL_DONE = /^\W{0,4}(?:all|nothing|\d+\/\d+) [^.:\n]{0,50}\b(?:completed?|done|passing|implemented|left)\b/i;
const READ_THIS =
  /(?:^| — )\W{0,4}(?:read|review|reference) this (?:hand-?o\w+|file|doc\w*|notes?)(?:(?: \w+){0,2}| for [\w ]{1,40}| \(.{1,40})\W{0,4}$/i;

// Typed words never hold a bare TODO in a dialect: writing escapes it.
const PROMPT = new RegExp(`^(?:[^:\\n]{1,40}: )?${SCAFFOLD_LABEL}(?::|$)`);

/** In order within each field, but for a step that the note calls the first. */
export function readPassages(outline: Outline, log: Log): Passage[] {
  const inDialect = outline.format !== "free-form";
  const nearest = new Map<keyof Words, { distance: number; passages: Passage[] }>();
  const resumedAt = inDialect ? 0 : lastResumption(outline);
  for (const part of outline.parts) {
    const field = fieldOf(part.meaning);
    if (!field || part.superseded) continue;
    const distance = inDialect && field !== "next" ? 0 : distanceOf(part, log, resumedAt);
    for (const passage of passagesOf(outline, part, field)) {
      const known = nearest.get(passage.field);
      if (known?.distance === distance) known.passages.push(passage);
      else if (!known || distance < known.distance) nearest.set(passage.field, { distance, passages: [passage] });
    }
  }
  const lastResort =
    inDialect || (nearest.get("next")?.distance ?? Infinity) < ONLY_PLANNED ? [] : looseSteps(outline, log.superseded);
  if (lastResort.length > 0) nearest.set("next", { distance: 0, passages: lastResort });
  const urgency = ({ part }: Passage): number => Number(part.meaning === "first");
  return [...nearest].flatMap(([field, { passages }]) => {
    passages.sort((a, b) => urgency(b) - urgency(a) || a.line - b.line);
    return field === "goal" && !inDialect ? passages.slice(0, 1) : passages;
  });
}

export function wordsOf(passages: readonly Passage[]): Words {
  const list = (wanted: keyof Words): string[] =>
    passages.filter(({ field }) => field === wanted).map(({ text }) => asTyped(text));
  const prose = (wanted: keyof Words): string | null => list(wanted).join("\n\n") || null;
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

function distanceOf(part: Part, log: Log, resumedAt: number): number {
  const field = fieldOf(part.meaning);
  const around = holderOf(part.parent)?.meaning ?? "title";
  const own = DISTANCES[part.meaning ?? "other"] ?? 0;
  // "Remaining" under "Next steps" is a group of steps.
  const named = field === "next" && fieldOf(around) === "next" ? Math.min(own, DISTANCES[around] ?? 0) : own;
  if (field === "next" && part.line < resumedAt) return named + SAID_EARLIER;
  if (isInNewest(part, log)) return named;
  // A "Next:" inside a report on one piece of work yields to the note's own section.
  const isRemark = part.kind !== "heading" && part.kind !== "tag" && around !== "title" && fieldOf(around) !== field;
  const isInPassing = isRemark && (field === "next" || field === "goal");
  return named + (isInPassing ? SAID_IN_PASSING : 0) + (isInside(part, "history") ? SAID_IN_THE_PAST : 0);
}

function passagesOf(outline: Outline, part: Part, field: keyof Words): Passage[] {
  const inDialect = outline.format !== "free-form";
  const units = unitsOf(outline, part);
  const passage = ({ text, line, end }: Unit): Passage => ({ field, text: withoutComments(text), line, end, part });
  const isPrompt = ({ text }: Unit): boolean => text === "" || (inDialect && PROMPT.test(text));
  // All that follows one of Checkpoint's own labels was typed, whatever it looks like.
  if (inDialect && part.item && ownMeaning(part.name, true)) {
    return asOne(outline, part, units)
      .filter((unit) => !isPrompt(unit))
      .map(passage);
  }
  const isSaid = (unit: Unit): boolean => !isPrompt(unit) && unit.text !== FILLER && !isPlaceholder(unit.text);
  const isSomething = ({ text }: Unit): boolean => !saysNothing(text) && !isSetting(part, field, text);
  if (isProse(field)) return asProse(outline, part, units.filter(isSaid)).filter(isSomething).map(passage);
  return asList(outline, units, field === "next")
    .filter((unit) => isSaid(unit) && isSomething(unit) && !(field === "next" && isNoStep(unit.text, part, inDialect)))
    .map((unit) => ({
      ...passage(unit),
      field: isUnchecked(field, unit.text, inDialect) ? "notVerified" : field,
      text: withoutBox(withoutComments(unit.text)),
    }))
    .filter(({ text }) => text !== "");
}

/** Those in code are its own. */
function withoutComments(text: string): string {
  return text.includes("<!--") ? text.replace(/(`+[^`]*`+)| ?<!--[^<>]*-->/g, "$1").trim() : text;
}

/** "None, it is all done", the figure after "Remaining:", a step that has been taken, or the past in a roadmap. */
function isNoStep(text: string, { meaning }: Part, inDialect: boolean): boolean {
  if (inDialect) return isTicked(text);
  const isOnlyAFigure = text.length <= 30 && (findDate(text)?.length === text.length || !/\p{L}/u.test(text));
  const isPast = (meaning === "plan" && cueIn(text.slice(0, 60))?.meaning === "done") || ALL_DONE.test(text);
  const opening = /^(.{1,24}?)(?:\s[-–—]\s|\.\s|[。;(（])/.exec(text)?.[1];
  return isDone(text) || isOnlyAFigure || isPast || READ_THIS.test(text) || saysNothing(opening ?? "x");
}

/** A tool's own key in front matter, such as "task: 3", "context: default" or a map of counters. */
function isSetting(part: Part, field: keyof Words, text: string): boolean {
  return (
    part.kind === "field" &&
    isProse(field) &&
    part.meaning !== "status" &&
    /^[\w./-]+(?:$|: *[\d.%]+(?:\n|$))/.test(text)
  );
}

function isUnchecked(field: keyof Words, text: string, inDialect: boolean): boolean {
  return field === "verified" && (isUnticked(text) || (!inDialect && deniesCheck(text)));
}
