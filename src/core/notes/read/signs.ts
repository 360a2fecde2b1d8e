import { SIGNS } from "./languages/signs";
import { anyOf, cueIn, fold, phrasesOf } from "./vocabulary";

export type Sign = keyof typeof SIGNS;

const patterns = new Map<Sign, RegExp>();
const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, " x ");

/** Whether the text holds one of a sign's words, outside of code. */
export function shows(sign: Sign, text: string): boolean {
  const pattern = patterns.get(sign) ?? new RegExp(anyOf(phrasesOf(SIGNS[sign])));
  patterns.set(sign, pattern);
  return pattern.test(fold(text.replace(/`[^`]*`/g, " ")));
}

const NOT_MADE =
  /(?:\bnot|n t|never|yet to|to be|needs?(?: to)?) (?:\w+ ){0,2}(?:verif|(?:tested|checked|run|tried|confirm|validat|exercis))/;
const TO_BE_MADE =
  /^(?:to )?(?:re ?)?(?:run|verify|check|confirm|try|open|click|visit|go|ensure|make sure|expect|skipped|todo|tbd|pending|planned|needs?|awaiting|waiting)\b|\b(?:should|will)\b|\b(?:pending|skipped|todo|tbd|n a|deferred|in progress)$(?<!\d \w+)/;
const OUTCOME =
  /[✅✔✓]|^\[x\]|\b(?:pass(?:e[ds]|ing)?|ok|green|succeed(?:ed|s)|clean|confirmed|verified)\b(?<!should \w+)/i;

/** Whether a line on checks says that one was not made, or only says how to make it. */
export function deniesCheck(whole: string): boolean {
  const text = (whole.split("\n```", 1)[0] ?? "").slice(0, 400);
  const words = fold(withoutCode(text));
  if (NOT_MADE.test(words) || shows("unchecked", text) || cueIn(text)?.meaning === "notVerified") return true;
  return text.startsWith("❌") || ((TO_BE_MADE.test(words) || /[⏳⬜☐]/.test(text)) && !OUTCOME.test(text));
}

const SENTENCE_END = /[.;!?]\s|[。；！|·]|\s[—–]\s(?=\p{L})/u;
const CLAUSE_END = /[.,;:!?()（），。；、|·—]/;
// In scripts without spaces, four characters count as a word.
const WORD = /[^\0-\u052f\P{L}]{1,4}|[\p{L}\d]+?(?![\p{sc=Latin}\p{sc=Cyrillic}\d])/gu;

/** The words of its sentence around a name, an id or a date. */
export class Surroundings {
  private readonly before: string;
  private readonly after: string;

  constructor(text: string, index: number, length: number) {
    const above = text.slice(Math.max(0, index - 120), index).replace(/[`*]+$/, "");
    this.before = above.split(SENTENCE_END).at(-1) ?? "";
    const below = text.slice(index + length, index + length + 40).replace(/^[`*.]{0,3}(?<!\.)/, "");
    this.after = below.split(CLAUSE_END, 1)[0] ?? "";
  }

  /** Among the last few words before it. */
  follows(sign: Sign, words: number): boolean {
    return shows(sign, wordsIn(this.before).slice(-words).join(" "));
  }

  /** Among the first few words after it. */
  precedes(sign: Sign, words: number): boolean {
    return shows(sign, wordsIn(this.after).slice(0, words).join(" "));
  }

  has(sign: Sign): boolean {
    // "Not yet merged" and the like say nothing against a branch.
    return shows(sign, this.before) || (!/\bnot\b|未/.test(this.after) && this.precedes(sign, 3));
  }
}

function wordsIn(text: string): string[] {
  return withoutCode(text.normalize()).match(WORD) ?? [];
}
