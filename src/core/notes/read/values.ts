import { FULL_BRANCH } from "../branch-names";
import { unescapeText } from "../escapes";
import { saysNothing } from "./vocabulary";

/** A piece of a text, and where in that text it starts. */
export type Piece = { readonly text: string; readonly index: number };

const PLACEHOLDER =
  /^(?:<[^<>]*>|\[[^[\]]*\]|\{[^{}]*\}|\{\{[^{}]*\}\}|\$\{[^{}]*\}|\.{3}|…|_{3,}|x{3,}|y{4}[-/]m{2}[-/]d{2}.{0,20})$/i;

/** What a form has where its answer belongs, such as `<branch name>`. */
export function isPlaceholder(text: string): boolean {
  return (
    (text.length <= 300 && PLACEHOLDER.test(text.replace(/^[*_`"]{1,3}(?=[^_])|(?<=[^_])[*_`".]{1,3}$/g, ""))) ||
    text === "..."
  );
}

const REF_NAME = /^(?![-/.]|(?:HEAD|\(.*\)|<.*>)$)(?!.*(?:\.\.|\/\/|@\{|[/.]$))[^\s~^:?*[\\]+$/;
const USUAL_BRANCH = /^(?:main|master|develop|dev|trunk|staging)$|[\w][/_-][\w#]/;

/** The whole value, where a tool wrote it. */
export function asBranch(text: string): string | null {
  return FULL_BRANCH.test(text) || (text.length <= 255 && REF_NAME.test(text)) ? text : null;
}

/** Where nothing calls it a branch, a name must look like one, and not like a file. */
export function looksLikeBranch(text: string): boolean {
  return asBranch(text) !== null && USUAL_BRANCH.test(text) && !/\.[a-z]+$/i.test(text);
}

/** The branch in a value such as "`fix/login` (pushed)" or "main @ 1a2b3c4". */
export function branchIn(whole: string): Piece | null {
  const value = whole.slice(0, 400);
  if (FULL_BRANCH.test(value)) return { text: FULL_BRANCH.exec(value)?.[0] ?? "", index: 0 };
  const lead = /^[\s*_"'[✅🌿]*(`?)/u.exec(value) as RegExpExecArray;
  const rest = value.slice(lead[0].length);
  const word =
    (lead[1] ? /^[^`\s]*/ : /^(?:[^\s`*"',;|()[\]（），。、；：→]|(?<=\w)[',;](?=\w))*/).exec(rest)?.[0] ?? "";
  const name = word.replace(lead[0].includes("_") ? /_+$/ : /\.{3}.*|[.:]$/, "");
  const text = name.replaceAll("\\_", "_");
  const endsThere =
    lead[1] !== "" || !/^\s+[\p{L}]/u.test(rest.slice(word.length)) || /^\s{2}|^\t/.test(rest.slice(word.length));
  if (isPlaceholder(value) || saysNothing(text) || /^\(?(?:detached|no branch|not |none\b)/i.test(value)) return null;
  const isWords =
    !lead[1] && /[^\0-\u024f]/.test(text) && !USUAL_BRANCH.test(text) && !text.includes("/") && text !== value;
  if (asBranch(text) && !isWords && (endsThere || USUAL_BRANCH.test(text))) return { text, index: lead[0].length };
  const quoted = /(?<=^[^`|]{0,24})`([^`\s]+)`/.exec(value);
  const isCommit = /^[0-9a-f]{7,40}$/.test(quoted?.[1] ?? "");
  return quoted?.[1] && !isCommit && asBranch(quoted[1]) ? { text: quoted[1], index: quoted.index + 1 } : null;
}

// Not a part of a UUID, a file name, a colour, a number after "#" or a longer word.
const COMMIT =
  /(?<![\w#/-]|\w\.|(?:PR|MR|issue|ticket|task|run|build) )[0-9a-f]{7,64}(?![\w/]|-\w|\.\w)|(?<=\/commit\/)[0-9a-f]{7,64}\b/gi;

/** Of a range, the end comes first. */
export function commitsIn(whole: string): Piece[] {
  const value = whole.slice(0, 400);
  const found = Array.from(value.matchAll(COMMIT), (match) => ({ text: match[0].toLowerCase(), index: match.index }));
  const [first, second] = found;
  const isRange =
    first && second && /^`?\s?(?:\.{2,3}|→|->)\s?`?$/.test(value.slice(first.index + first.text.length, second.index));
  return isRange ? [second, first] : found;
}

/** Without the emphasis or code marks around it. */
export function unmarked(text: string): string {
  const mark = /^(?:\*\*|__|`|\*|_)/.exec(text)?.[0];
  const inner =
    mark && text.length > 2 * mark.length && text.endsWith(mark) ? text.slice(mark.length, -mark.length) : null;
  return mark && inner !== null && !inner.includes(mark) ? inner.trim() : text;
}

/** Without the escapes that writing added, and with accents composed. */
export function asTyped(text: string): string {
  return /[\\&]|[^\n -~]/.test(text) ? unescapeText(text).normalize() : text;
}

const TICKED = /^(?:\[[xX✓✔]\]|\**[✅✔☑✓]|~~(?:[^~]|~[^~]){1,400}~~(?:\W{0,6}$|\W{0,6}(?:done|✅|✓|\(|[-–—])))/i;

const ENDS_DONE =
  /(?:[✅✔✓]\ufe0f?|(?:\s[-–—]\s|[✅✔✓]\ufe0f? ?)\**(?:done|completed?|fixed|resolved)\**|[([](?:done|completed?|erledigt|已完成|完了|완료)[)\]])[\s.*]{0,4}$/i;

/** Ticked off or struck out. */
export function isTicked(text: string): boolean {
  return TICKED.test(text);
}

export function isDone(text: string): boolean {
  const [first = "", ...below] = text.split("\n");
  const details = below.filter((line) => line.trim() !== "").map((line) => line.replace(/^\s*(?:[-*+]|\d+\.) +/, ""));
  const isAllTicked = details.length > 1 && details.every(isTicked) && !isUnticked(first);
  return isTicked(text) || ENDS_DONE.test(first.slice(-24)) || isAllTicked;
}

export function isUnticked(text: string): boolean {
  return /^(?:\[ \]|[⬜☐⏳])/.test(text);
}

export function withoutBox(text: string): string {
  return text.replace(/^(?:\[[ xX]\]|[⬜☐])\s*/, "");
}
