import { posix } from "node:path";
import type { FoundFile } from "./discover";
import { habitOf } from "./habits";
import type { Analysis } from "./read/analyse";
import { fieldOf, isFact, type Meaning } from "./read/meanings";
import { isLeftBlank } from "./read/recognise";
import { fold } from "./read/vocabulary";

const MOST_LINES = 600;
const LONGEST_LINE = 400;

/**
 * A note reports on this work at one moment. A lookalike is timeless, and tells a user how to use something or how to
 * write a note. The less a file's place and name promise, the more it must report.
 */
export function isLookalike(analysis: Analysis, { path, foundBy }: FoundFile): boolean {
  if (analysis.format !== "free-form" && (analysis.facts.createdAt || analysis.facts.commit)) return false;
  const prose = proseOf(analysis);
  if (isForm(analysis, prose)) return true;
  if (foundBy === "folder") return false;
  const [reports, teaches] = [signsOfReport(analysis, prose), signsOfManual(analysis, prose, path)];
  if (foundBy === "name") return teaches >= 2 && teaches > reports;
  // Capitals are how people mark a file that is about the repository, and not a part of it.
  const isMarked = /^[^a-z]*[A-Z][^a-z]*\.\w+$/.test(posix.basename(path));
  const isStub = reports === 0 && prose.length <= 2;
  return isStub || reports + Number(isMarked) - teaches < (habitOf(path) === "handoff" ? 1 : 3);
}

/** The first lines of text, without their list markers. */
function proseOf({ outline: { lines, blocks } }: Analysis): string[] {
  return lines.slice(0, MOST_LINES).flatMap((line, index) => {
    const block = blocks[index];
    const start = block?.item?.line === index ? block.item.column : 0;
    return block?.kind === "text" || block?.kind === "heading" ? line.slice(start, LONGEST_LINE).trim() : [];
  });
}

const TICKED = /^\[x\]|[✅✔☑]/i;
// What was done, as a line of a report puts it.
const REPORTED = new RegExp(
  [
    String.raw`^\W{0,4}(?:(?:i|we)(?:'ve| have)? (?:also |just )?)?(?:[a-z]{2,}[^e\W]ed|built|wrote|ran|made|found|rewrote) (?!by\b|when\b|if\b)\S`,
    String.raw`\b(?:tests? (?:now |all )?(?:pass|fail)|\d+ pass(?:ed|ing)?|not yet|still (?:needs?|fails?|open)|so far|this session|last session|yesterday|is done|left off)\b`,
    "erledigt|umgesetzt|behoben|terminé|corrigé|completad[oa]|implementad[oa]|corregid[oa]|concluíd[oa]|corrigid[oa]",
    "сделано|готово|исправлен|реализован|добавлен|已完成|已实现|已修复|已實作|完了|済み|しました|완료|했음",
  ].join("|"),
  "i",
);
const NAMES_A_FILE = /[\w-]\/[\w.-]*\w\.[a-z]{1,5}\b|`[\w-]+\.[a-z]{1,5}`/;

function countIn(lines: readonly string[], ...patterns: RegExp[]): number {
  return lines.filter((line) => patterns.some((pattern) => pattern.test(line))).length;
}

/** Its title, its date and the like are still blanks, and what stands under its headings reports nothing. */
function isForm({ outline, facts }: Analysis, prose: readonly string[]): boolean {
  if (facts.commit || facts.createdAt) return false;
  const blanks = outline.parts.filter(({ meaning, name, value }) => {
    if (meaning === "title") return /<[^<>]+>|\{[^{}]+\}|\[[^[\]]+\](?!\()|YYYY/.test(name);
    return (isFact(meaning) || meaning === "status") && value !== "" && (isLeftBlank(value) || /^[-–—]$/.test(value));
  });
  const answers = prose.filter((line) => !isLeftBlank(line));
  return blanks.length >= 2 && countIn(answers, TICKED, REPORTED, NAMES_A_FILE) <= 1;
}

function signsOfReport({ outline, facts, passages, log }: Analysis, prose: readonly string[]): number {
  const has = (...meanings: Meaning[]): boolean =>
    outline.parts.some(({ meaning }) => meaning !== null && meanings.includes(meaning));
  const steps = passages.filter(({ field }) => field === "next");
  const reported = countIn(prose, TICKED, REPORTED);
  return sumOf([
    [2, facts.commit !== null || facts.branch !== null],
    [1, facts.createdAt !== null],
    [1, log.newest !== null || (facts.createdAt !== null && /^\W*session\b/i.test(facts.title?.value ?? ""))],
    [1, has("done")],
    [1, has("state", "status", "task")],
    [1, has("open", "avoid", "uncommitted", "notVerified")],
    // A manual's next steps are further reading.
    [1, steps.some(({ text }) => !/\]\(|^(?:see|read|learn|explore)\b/i.test(text))],
    [1, reported >= 1],
    [1, reported >= 3 && reported * 25 >= prose.length],
  ]);
}

const MANUAL_HEADING =
  /(?:^| )(?:usage|examples?|options|props|properties|parameters|arguments|attributes|methods|returns|api|api reference|configuration|installation|how it works|how to use|when to use|getting started|introduction|see also|further reading|best practices|learning objectives|exercises?|accessibility|faq|scope and purpose|verwendung|beispiele?|utilisation|exemples?|uso|ejemplos?|exemplos?|использование|примеры?)$|用法|示例|参数|使用方法|使い方|사용법|예제/;
const SITE_OR_COMMAND_KEY =
  /^(?:sidebar\w*|slug|layout|permalink|nav_order|weight|keywords|allowed-tools|argument-hint|applyTo|globs|alwaysApply)$/;
const TO_A_USER =
  /\b(?:you can|you may|lets you|allows you|you will learn|by default|for example|can be used|is used to)\b/i;
const ON_WRITING_NOTES =
  /\$ARGUMENTS|\b(?:write|create|generate|produce|save|update|fill in|include in) (?:a|an|the|each|every|your) (?:[\w-]+ ){0,2}(?:hand-?(?:off|over)|checkpoint|session (?:notes?|summary))/i;
const PROGRAM =
  /^\s*(?:```|~~~)\s*(?:py|python|[jt]sx?|javascript|typescript|html|vue|go|rust|java|c|cpp|swift|kotlin|ruby|julia)\b/i;

function signsOfManual({ outline, facts }: Analysis, prose: readonly string[], path: string): number {
  const { parts, lines } = outline;
  const headings = parts.filter(({ kind, meaning }) => kind === "heading" && fieldOf(meaning) === null);
  const ofManuals = new Set(headings.map(({ name }) => MANUAL_HEADING.exec(fold(name))?.[0].trim()).filter(Boolean));
  // A note seldom uses the word that it is named with, and a page about that thing uses it all the time.
  const subject = /hand.?o(?:ff|ver)|checkpoint|progress|continu|session|scratch|stat(?:e|us)/i.exec(
    path.split("/").slice(-2).reverse().join("/"),
  )?.[0];
  const uses = subject ? countIn(prose, new RegExp(subject.replace(/\W/g, ".?"), "i")) : 0;
  return sumOf([
    [Math.min(ofManuals.size, 3), ofManuals.size * 6 >= headings.length],
    [3, parts.some(({ kind, name }) => kind === "field" && SITE_OR_COMMAND_KEY.test(name))],
    [2, uses >= 4 && uses * 6 >= prose.length],
    [1, countIn(prose, TO_A_USER) * 40 > prose.length],
    [2, facts.createdAt === null && countIn(prose.slice(0, 12), ON_WRITING_NOTES) > 0],
    [1, countIn(lines.slice(0, MOST_LINES), PROGRAM) * 25 > prose.length],
  ]);
}

function sumOf(signs: readonly (readonly [weight: number, isShown: boolean])[]): number {
  return signs.reduce((sum, [weight, isShown]) => sum + (isShown ? weight : 0), 0);
}
