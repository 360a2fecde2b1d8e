/**
 * Innocent text that `agent-handoff/v1`'s scripts would take for a credential, a placeholder or a section is written
 * with Markdown's own escapes. It looks the same when rendered, and reads back as it was typed.
 */

/** What stands before a backslash, and after it. */
type Break = readonly [before: string, after: string];

const LIKE_CREDENTIALS: readonly Break[] = [
  [String.raw`\b(?:password|passwd|pwd|token|api[_-]?key|secret|private[_-]?key)\s*`, String.raw`[:=](?!\[REDACTED\])`],
  [String.raw`authorization\s*`, String.raw`:\s*bearer\b`],
  ["https?", String.raw`://[^\s/@:]+:[^\s/@]+@`],
  [String.raw`\bsk`, String.raw`-[\w-]{20}`],
];

const BREAKS: readonly Break[] = [
  ...LIKE_CREDENTIALS,
  ["----", "-BEGIN "],
  [String.raw`^[^\S\n]*`, String.raw`##\s`],
  ["<", "!--"],
];

// Text that has a backslash there already gains another, so that taking one away always gives it back.
const UNBROKEN = BREAKS.map(([before, after]) => new RegExp(String.raw`${before}(?=\\*${after})`, "gimu"));
const BROKEN = BREAKS.map(([before, after]) => new RegExp(String.raw`(${before})\\(?=\\*${after})`, "gimu"));
const ESCAPED_TODO = "TOD&#79;";

export function escapeText(text: string): string {
  return escapeFrontMatter(text.replaceAll("TODO", ESCAPED_TODO));
}

/** Only the body is searched for placeholders. */
export function escapeFrontMatter(text: string): string {
  return UNBROKEN.reduce((result, pattern) => result.replace(pattern, "$&\\"), text);
}

export function unescapeText(text: string): string {
  const unbroken = text.includes("\\") ? BROKEN.reduce((result, pattern) => result.replace(pattern, "$1"), text) : text;
  return unbroken.replaceAll(ESCAPED_TODO, "TODO");
}

/** The offsets, rising, at which text that those scripts take for a credential lacks its backslash. */
export function findLookalikes(text: string): number[] {
  return LIKE_CREDENTIALS.flatMap(([before, after]) =>
    Array.from(text.matchAll(new RegExp(`${before}(?=${after})`, "giu")), (match) => match.index + match[0].length),
  )
    .filter((offset) => !/^(?::\s*bearer)?[:=]?\s*\[REDACTED\]/i.test(text.slice(offset, offset + 40)))
    .sort((a, b) => a - b);
}
