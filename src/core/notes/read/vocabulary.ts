import { lazy, remembering } from "../../base/lazy";
import { CHINESE, JAPANESE, KOREAN } from "./languages/east-asian";
import { ENGLISH } from "./languages/english";
import { FRENCH, GERMAN, PORTUGUESE, RUSSIAN, SPANISH } from "./languages/european";
import { OTHERS } from "./languages/others";
import { fieldOf, type Language, type Meaning } from "./meanings";

/** Where two share a phrase, the earlier has it. */
const LANGUAGES = [ENGLISH, GERMAN, FRENCH, SPANISH, PORTUGUESE, RUSSIAN, CHINESE, JAPANESE, KOREAN, OTHERS];

type Term = { readonly meaning: Meaning; readonly language: Language };

const LONGEST_NAME = 160;
const UNSPACED = "\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af";
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`);
const SPACE_BY_UNSPACED = new RegExp(` (?=[${UNSPACED}])|(?<=[${UNSPACED}]) `, "g");
const NOT_A_LETTER = new RegExp(`[^a-z0-9ß\\u0430-\\u045f${UNSPACED}]+|\\u30fb`, "g");

/** Lower case, without accents, emoji or punctuation, and without spaces in scripts that do not need them. */
export function fold(text: string): string {
  return plainLetters(text).replace(NOT_A_LETTER, " ").replace(SPACE_BY_UNSPACED, "").trim();
}

function plainLetters(text: string): string {
  if (!/[^\n -~]/.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return bare.normalize("NFC").toLowerCase();
}

function dictionaryOf(languages: readonly Language[]): { exact: Map<string, Term>; cues: Map<string, Term> } {
  const [exact, cues] = [new Map<string, Term>(), new Map<string, Term>()];
  for (const language of languages) {
    for (const [meaning, list] of Object.entries(language.phrases)) {
      const term = { meaning: meaning as Meaning, language };
      for (const phrase of phrasesOf(list)) {
        const key = phrase.startsWith("~") ? phrase.slice(1) : phrase;
        if (!exact.has(key)) exact.set(key, term);
        if (key !== phrase && !cues.has(key)) cues.set(key, term);
      }
    }
  }
  return { exact, cues };
}

export function phrasesOf(list: string): string[] {
  return plainLetters(list).replace(SPACE_BY_UNSPACED, "").split(/,\s*/);
}

// Most notes never need more than the first.
const english = lazy(() => dictionaryOf([ENGLISH]));
const everyLanguage = lazy(() => dictionaryOf(LANGUAGES));

function lookUp(key: string): Term | null {
  return english().exact.get(key) ?? everyLanguage().exact.get(key) ?? null;
}

const NUMBERING =
  /^[^\p{L}\p{N}]*(?:(?:task|part|section) \d+(?::| [-–—])|\d{1,2}(?:\.\d{1,2})*[a-z]?(?![\p{N}a-z-])|(?:[ivx]{1,4}|[a-h])[.)]\s|[一二三四五六七八九十]{1,3}[、.．)）])/iu;
const ASIDE = /\([^()]*\)|（[^（）]*）|(?<=[\p{L}\p{N}] ?)(?:\[[^[\]]*\]|【[^【】]*】)/gu;

function withoutTrimmings(name: string): string {
  const bare = /^[A-Za-z _]*$/.test(name) ? name : name.replace(ASIDE, " ").replace(NUMBERING, "");
  return bare.replace(/(?<=[a-z]{2})(?=[A-Z][a-z])/g, " ");
}

/** The term that the whole name is, apart from its numbering and anything in brackets. */
export const exactTerm = remembering((name: string): Term | null =>
  name.length > LONGEST_NAME
    ? null
    : (lookUp(fold(withoutTrimmings(name))) ?? (/[A-Z]/.test(name) ? lookUp(fold(name)) : null)),
);

const padding = lazy(() => {
  const words = LANGUAGES.flatMap((language) => phrasesOf(language.padding));
  return new RegExp(anyOf(words), "g");
});

/** Whether the words say which one is meant, as "last commit" does and "commit" does not. */
export function isPadded(name: string): boolean {
  return fold(name).search(padding()) >= 0;
}

/** The term of a label with a few more words, such as "Branch for this session". */
export const paddedTerm = remembering((name: string): Term | null => {
  const key = name.length > LONGEST_NAME ? "" : fold(withoutTrimmings(name));
  return (
    lookUp(fold(key.replace(padding(), " "))) ??
    lookUp(key.replace(/^\S+ (?=as of$)|(?<=^(?:branch|commit|head)) at .*/, ""))
  );
});

const JOINER = /[&/+,、・·]|\s(?:and|und|et|y|e|и)\s|[与和及與]|\s및\s/i;
const FOR_THE_NEXT = /(?<=\p{L}) for (?:the )?next .*/iu;
const WORK = new Set<Meaning | undefined>(["goal", "task", "plan", "group", "remaining"]);

/** The term of a heading that says more, such as "Suggested next steps for Monday" or "Blockers & risks". */
export const looseTerm = remembering((name: string): Term | null => {
  if (name.length > LONGEST_NAME) return null;
  const [lead = "", ...rest] = withoutTrimmings(name).split(/\s[-–—|]+\s|[:：—]/);
  if (FOR_THE_NEXT.test(lead)) return termForTheNext(lead.replace(FOR_THE_NEXT, ""));
  const key = fold(lead);
  const isShort = HAS_UNSPACED.test(key) ? key.length <= 28 : key.split(" ").length <= 8;
  const cue = isShort ? negatedBy(key, cueIn(lead)) : null;
  const pieces = lead.split(JOINER).map((piece) => lookUp(fold(piece)));
  const cues = isShort ? lead.split(JOINER).map(cueIn) : [];
  // In "Open / to do", the things to do are the steps.
  const isStep = (term: Term | null): boolean =>
    /^(?:next|first)$/.test(term?.meaning ?? "") || (term?.meaning === "remaining" && pieces[0]?.meaning === "open");
  const afterDash = rest.map((piece) => lookUp(fold(piece))).find(Boolean);
  // In "Pending — not yet committed", what follows the dash says what is pending.
  const detail = afterDash?.meaning === "uncommitted" ? afterDash : null;
  const aside = name.match(ASIDE)?.map((piece) => lookUp(fold(piece)));
  const named =
    [...pieces, ...cues, afterDash ?? null].find(isStep) ??
    detail ??
    pieces[0] ??
    cue ??
    pieces.find(Boolean) ??
    afterDash;
  return named ?? aside?.find((term) => fieldOf(term?.meaning ?? null) === "next") ?? null;
});

/** Tasks "for the next session" are its steps, gotchas stay gotchas, and anything else may help it to resume. */
function termForTheNext(subject: string): Term {
  const term = looseTerm(subject) ?? lookUp(fold(subject).replace(/.* /, ""));
  return { meaning: WORK.has(term?.meaning) ? "next" : (term?.meaning ?? "resume"), language: ENGLISH };
}

const OPPOSITES: Partial<Record<Meaning, Meaning>> = { verified: "notVerified", done: "remaining" };
const negation = lazy(() => new RegExp(anyOf(LANGUAGES.flatMap((language) => phrasesOf(language.negations)))));

function negatedBy(heading: string, term: Term | null): Term | null {
  const opposite = term && OPPOSITES[term.meaning];
  return opposite && negation().test(heading) ? { ...term, meaning: opposite } : term;
}

/** A pattern for the longest of these folded phrases, as whole words where the script has words. */
export function anyOf(phrases: readonly string[]): string {
  const sorted = phrases.toSorted((a, b) => b.length - a.length);
  const unspaced = sorted.filter((phrase) => HAS_UNSPACED.test(phrase));
  const spaced = sorted.filter((phrase) => !HAS_UNSPACED.test(phrase));
  return [...unspaced, `(?<![a-z0-9а-я])(?:${spaced.join("|")})(?![a-z0-9а-я])`].join("|");
}

const cuePattern = lazy(() => new RegExp(anyOf([...everyLanguage().cues.keys()]), "g"));

/** The term of the longest telling phrase in the text. */
export function cueIn(text: string): Term | null {
  let longest = "";
  for (const [cue] of fold(text).matchAll(cuePattern())) if (cue.length > longest.length) longest = cue;
  return everyLanguage().cues.get(longest) ?? null;
}

const nothings = lazy(() => new Set(LANGUAGES.flatMap((language) => phrasesOf(language.nothing))));

export function saysNothing(text: string): boolean {
  return text.length <= 24 && nothings().has(fold(text));
}

const noteNames = lazy(() => new RegExp(LANGUAGES.flatMap((language) => phrasesOf(language.noteNames)).join("|")));

/** Whether a heading calls what follows a checkpoint, a handoff or a session. */
export function namesANote(heading: string): boolean {
  return noteNames().test(fold(heading.slice(0, LONGEST_NAME)));
}

const months = lazy(() =>
  LANGUAGES.flatMap(({ months }) =>
    (months ? phrasesOf(months) : []).flatMap((forms, index) =>
      forms.split(" ").map((form) => ({ form, number: index + 1 })),
    ),
  ),
);

/** From 1, for a month's name or its first three letters or more. */
export function monthNamed(word: string): number | null {
  const key = fold(word);
  return key.length < 3 ? null : (months().find(({ form }) => form.startsWith(key))?.number ?? null);
}
