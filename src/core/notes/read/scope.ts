import { ownMeaning } from "./labels";
import { fieldOf, isFact, isMuted, isProse, type Meaning } from "./meanings";
import { exactTerm, looseTerm } from "./vocabulary";

/** Where a name stands. A bold line or a tag stands as a heading does. */
export type Position = "title" | "field" | "heading" | "paragraph" | "item" | "nested" | "none";

type Enclosing = { readonly kind: string; readonly meaning: Meaning | null };

// Among steps, "Testing" or "Goal" is a step or a part of one, not a report.
const APART_FROM_STEPS = new Set<Meaning | null>([
  "first",
  "next",
  "remaining",
  "group",
  "done",
  "open",
  "avoid",
  "files",
  "uncommitted",
  "other",
  "context",
  "resume",
]);

/** What a name means, given the parts that hold it, outermost first. */
export function meaningOf(
  { name, value }: { readonly name: string; readonly value: string },
  position: Position,
  holders: readonly Enclosing[],
  inDialect: boolean,
): Meaning | null {
  if (position === "none") return null;
  if (position === "title") {
    const meaning = inDialect ? null : (exactTerm(name)?.meaning ?? null);
    return fieldOf(meaning) && !/session|project/i.test(name) ? meaning : "title";
  }
  const holder = holders.findLast((part) => part.meaning !== null && part.meaning !== "group");
  const around = holder?.meaning ?? null;
  const field = fieldOf(around);
  if (around === "earlier" || around === "scaffold") return null;
  if (position === "item") {
    const own = ownMeaning(name, inDialect);
    if (own && (isMuted(own) || own === "next")) return own;
    if (own && field !== "next" && (inDialect || !field || isProse(field) || !isProse(fieldOf(own) ?? "goal")))
      return own;
  }
  if (name.endsWith("/")) return null;
  const isOpenEnded = position === "heading" || (position === "paragraph" && value === "");
  const isLoose =
    isOpenEnded && (!field || around === "state" || around === "context" || around === "status" || around === "done");
  const exact = exactTerm(name)?.meaning ?? null;
  const loose =
    exact || position === "field" || inDialect
      ? null
      : looseMeaning(name, isLoose, field === "next" && isOpenEnded, position);
  const meaning =
    exact ?? (around === "done" && fieldOf(loose) !== "next" && loose !== "files" && loose !== "open" ? null : loose);
  if (meaning === null) return null;
  if (meaning === "group") return field === "next" && isOpenEnded ? meaning : null;
  if (meaning === "title")
    return position === "field" || (!field && position !== "heading" && position !== "nested") ? meaning : null;
  if (isMuted(around)) return isFact(meaning) ? meaning : null;
  if (!field)
    return around === "files" &&
      !isOpenEnded &&
      meaning !== "uncommitted" &&
      !isFact(meaning) &&
      position !== "paragraph"
      ? null
      : meaning;

  const isBullet = position === "item" || position === "nested";
  if (field === "next") {
    if (isBullet) return fieldOf(meaning) === "next" && position === "item" && meaning !== "remaining" ? meaning : null;
    const isInStep = holders.at(-1)?.kind === "heading" && holders.at(-1)?.meaning === null;
    if (meaning === "date" && value !== "") return meaning;
    return !isInStep && (APART_FROM_STEPS.has(meaning) || (isFact(meaning) && value !== "")) ? meaning : null;
  }
  if (isProse(field)) return meaning;
  if (isBullet) return meaning === "notVerified" || meaning === "next" || meaning === "first" ? meaning : null;
  const isInItem = holders.at(-1)?.kind === "heading" && holders.at(-1)?.meaning === null;
  return isInItem && !(meaning === "date" && /\s/.test(name)) ? null : meaning;
}

function looseMeaning(name: string, isLoose: boolean, amongSteps: boolean, position: Position): Meaning | null {
  if (!isLoose && !amongSteps && (position === "nested" || name.length > 40)) return null;
  const meaning = looseTerm(name)?.meaning ?? null;
  if (amongSteps) return meaning === "group" && !/[:：—]|\s[-–]\s/.test(name) ? meaning : null;
  if (isFact(meaning) && meaning !== "branch" && meaning !== "commit") return null;
  if (isLoose) return meaning === "title" ? null : meaning;
  return meaning === "next" || meaning === "first" || meaning === "uncommitted" ? meaning : null;
}
