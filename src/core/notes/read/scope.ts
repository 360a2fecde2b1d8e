import { ownMeaning } from "./labels";
import { fieldOf, isFact, isMuted, isProse, type Meaning } from "./meanings";
import { holderOf, type Named, type Part } from "./parts";
import { deniesCheck, shows } from "./signs";
import { exactTerm, looseTerm, paddedTerm } from "./vocabulary";

/** Where a name stands. A tag, and a label alone on its line, stand as a heading does. */
export type Position = "field" | "heading" | "paragraph" | "item" | "nested";

/** What a name means where it stands: among steps, "Testing" is a step and not a report of tests. */
export function meaningOf(named: Named, position: Position, parent: Part | null, inDialect: boolean): Meaning | null {
  const around = holderOf(parent)?.meaning ?? null;
  if (around === "earlier" || around === "scaffold") return null;
  const own = position === "item" ? ownMeaning(named.name, inDialect) : null;
  if (own && ownLabelHolds(own, around, inDialect)) return own;
  if (/\/$|^[\d. `*]*[\w/-]+\.[a-z]{2,4}\b/.test(named.name)) return null;
  if (around === "verified" && position !== "nested" && (inDialect || named.value === "") && deniesCheck(named.name))
    return "notVerified";
  const isExactOnly = inDialect && position !== "heading";
  const meaning = exactTerm(named.name)?.meaning ?? (isExactOnly ? null : looseMeaning(named.name, position, around));
  return meaning && fits(meaning, named, position, parent, around) ? meaning : null;
}

function ownLabelHolds(own: Meaning, around: Meaning | null, inDialect: boolean): boolean {
  const field = fieldOf(around);
  if (isMuted(own) || isMuted(around)) return isMuted(own);
  if (own === "next") return true;
  if (field === "next") return false;
  // In anyone's list of decisions, "- Context: …" is a detail of the decision.
  return inDialect || field === null || isProse(field) || !isProse(fieldOf(own) ?? "goal");
}

const STATED_BY_PADDED_LABELS = new Set<Meaning | null>(["first", "next", "uncommitted", "files"]);
const APART_FROM_A_REPORT = new Set<Meaning | null>(["first", "next", "remaining", "files", "uncommitted", "open"]);

function looseMeaning(name: string, position: Position, around: Meaning | null): Meaning | null {
  const padded = paddedTerm(name)?.meaning ?? null;
  if ((isFact(padded) && padded !== "author") || STATED_BY_PADDED_LABELS.has(padded)) return padded;
  if (position === "field" || position === "nested" || /[a-z]{3}\. [A-Z]/.test(name)) return null;
  const loose = looseTerm(name)?.meaning ?? null;
  if (position !== "heading") {
    // "Next release: 2.0" may be all that a note says of what comes next, but any plainer word beats it.
    const mayBeStep = name.length <= 50 && fieldOf(around) !== "next" && !shows("date", name);
    if (loose === "next" || loose === "first") return mayBeStep ? "resume" : null;
    return loose === "uncommitted" ? loose : null;
  }
  if (loose === "title" || (isFact(loose) && loose !== "branch" && loose !== "commit")) return null;
  if (around === "done") return APART_FROM_A_REPORT.has(loose) ? loose : null;
  const field = around === "plan" ? null : fieldOf(around);
  if (field !== "next") return field === null || isProse(field) ? loose : null;
  // "Immediate actions" only ranks the steps below it, but "Immediate: mend the build" is one.
  const isRank = (loose === "group" || loose === "first") && !/[:：—]\s*\S|\s[-–]\s/.test(name);
  return isRank ? "group" : null;
}

// Among steps, these name a step or one of its details.
const OF_A_STEP = new Set<Meaning>(["goal", "task", "state", "status", "verified", "notVerified", "decisions", "git"]);

function fits(
  meaning: Meaning,
  { name, value }: Named,
  position: Position,
  parent: Part | null,
  around: Meaning | null,
): boolean {
  const field = fieldOf(around);
  const isBullet = position === "item" || position === "nested";
  if (meaning === "group") return field === "next" && position === "heading";
  if (meaning === "plan") return position === "heading" && value === "";
  if (meaning === "title") return field === null && position !== "heading" && position !== "nested";
  if (isMuted(around)) return isFact(meaning);
  if (around === "files" && isBullet) return meaning === "uncommitted" || isFact(meaning);
  if (field === null || isProse(field)) return true;

  // Below here the name stands in a list of steps, checks, decisions or questions.
  const isStep = meaning === "next" || meaning === "first";
  if (isBullet) return field === "next" ? isStep && position === "item" : isStep || meaning === "notVerified";
  const isFooter = meaning === "date" && value !== "" && !/^date$/i.test(name);
  const isDetail = parent?.kind === "heading" && parent.meaning === null;
  if (isFooter || isDetail) return isFooter;
  return field !== "next" || (isFact(meaning) ? value !== "" : !OF_A_STEP.has(meaning));
}
