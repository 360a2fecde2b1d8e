import { indentOf } from "./blocks";

/** Text that may be a path, perhaps with its line. A delimited one, as in a code span, starts no earlier. */
export type PathToken = { readonly text: string; readonly column: number; readonly isDelimited: boolean };

// Quotes, dashes, arrows, symbols and East Asian punctuation end a path, as spaces do.
const IN_A_RUN = String.raw`[^\s\x60,;"<>|=\]\u2013-\u201f\u2190-\u2bff\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]|\](?!\()`;
const CODE_SPAN = /(`{1,3})((?:[^`]|(?!\1)`){1,400})\1/;
const BRACKETED_LINK = /\]\(<([^<>]{1,400})>\)/;
const ADDRESS = /\b[a-z]{3,5}:\/\/[^\s<>)`]*/;
const TOKEN = new RegExp(`${CODE_SPAN.source}|${BRACKETED_LINK.source}|${ADDRESS.source}|(?:${IN_A_RUN}){1,500}`, "g");

export const LINE_SUFFIX = /(?::L?|#L)(\d{1,7})(?::\d+|C\d+)?(?:[-–~]L?\d+(?:C\d+)?)?$/;

export function pathTokens(line: string, from: number, to = line.length, tokens: PathToken[] = []): PathToken[] {
  for (let position = from; position < to; ) {
    TOKEN.lastIndex = position;
    const match = TOKEN.exec(line);
    if (!match || match.index >= to) break;
    position = TOKEN.lastIndex;
    const whole = match[0];
    const code = match[2];
    if (code !== undefined) {
      const ticks = (whole.length - code.length) / 2;
      const text = code.trim();
      const column = match.index + ticks + indentOf(code);
      if (!code.includes("://")) tokens.push({ text, column, isDelimited: true });
      // It may be one odd name, or a command that holds names.
      if (/[\s,;=(]|:(?!\d)/.test(text)) pathTokens(line, column, position - ticks, tokens);
    } else if (match[3] !== undefined) {
      tokens.push({ text: match[3], column: match.index + "](<".length, isDelimited: true });
    } else if (!whole.includes("://") || /^\(?file:\/{3}/.test(whole)) {
      splitRun(whole, match.index, tokens);
    }
  }
  return tokens;
}

// A name ends with its extension and line, whatever follows without a space: a particle, "::test", "'s", a bracket.
const NAME_END =
  /\.[A-Za-z][A-Za-z0-9]{0,11}(?:(?::L?|#L)\d{1,7}(?::\d+)?(?:-L?\d+)?)?(?=[^ -~]|[:#](?!L?\d)|['?!]|\((?!\w+\)\/))/g;

function splitRun(run: string, column: number, tokens: PathToken[]): void {
  let start = 0;
  if (/[^\w./-]/.test(run)) {
    for (const match of run.matchAll(NAME_END)) {
      const end = match.index + match[0].length;
      addTrimmed(run.slice(start, end), column + start, tokens);
      start = end;
    }
  }
  if (start < run.length) addTrimmed(run.slice(start), column + start, tokens);
}

/** Without the sentence's punctuation and emphasis, but with the brackets of `(shop)/[id]`. */
function addTrimmed(run: string, column: number, tokens: PathToken[]): void {
  let start = 0;
  let end = run.length;
  while (end > 0 && ".:!?*'~)]}\\".includes(run.charAt(end - 1))) end--;
  const unclosed = (opening: string, closing: string): number =>
    run.includes(opening) ? run.slice(0, end).split(opening).length - run.slice(0, end).split(closing).length : 0;
  let rounds = unclosed("(", ")");
  let squares = unclosed("[", "]");
  for (; start < end; start++) {
    const mark = run.charAt(start);
    const isStray = (mark === "(" && rounds-- > 0) || (mark === "[" && squares-- > 0);
    if (mark === "_" && run[end - 1] === "_") end--;
    else if (!isStray && !"*':".includes(mark) && (mark !== "~" || run[start + 1] === "/")) break;
  }
  if (end > start) tokens.push({ text: run.slice(start, end), column: column + start, isDelimited: false });
}
