export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a", "a and b", "a, b and c", "a, b, c and 2 more". */
export function nameSome(names: readonly string[], most = 3): string {
  const shown = names.slice(0, most).map(showPath);
  const parts = names.length > most ? [...shown, `${names.length - most} more`] : shown;
  return parts.length <= 1 ? parts.join("") : `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** What could break a line, move a terminal's cursor or reorder text. */
const CONTROLS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One plain line, in which each such character is spelt as JSON would read it. */
export function escapeControls(text: string): string {
  const short: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  return text.replace(CONTROLS, (found) => short[found] ?? `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A path on one plain line, quoted only where it must be. */
export function showPath(path: string): string {
  return path.search(CONTROLS) === -1 ? path : escapeControls(JSON.stringify(path));
}

export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const characters = Array.from(text.slice(0, most * 2 + 1));
  if (characters.length <= most) return text;
  return `${characters
    .slice(0, most - 1)
    .join("")
    .trimEnd()}…`;
}

export function shortCommit(id: string): string {
  return id.slice(0, 7);
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const step = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${units[step]}`;
}

/** Replaces what could move a terminal's cursor or reorder a line. Line feeds and tabs stay. */
export function withoutControls(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** An argument as a user can paste it into a shell. */
export function shellWord(word: string): string {
  return /^(?:[\w./:@+-]|[^\0-\xa0\s])+$/.test(word) ? word : quoteForShell(word);
}

export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** Indents the rows of a plan. A dialog has room for only a few. */
export function listLines(rows: readonly string[], most: number): string[] {
  const shown = rows.length > most ? [...rows.slice(0, most), `… and ${rows.length - most} more`] : rows;
  return shown.map((row) => `  ${escapeControls(row)}`);
}
