import { isBlank, type Range } from "./blocks";

const KEY = /^[^\s#*>|`:：-][^:：]{0,60}[:：=]/;

/** With its two lines of dashes. It may stand below blank lines, a title or a comment. */
export function findFrontMatter(lines: readonly string[]): Range | null {
  let above = 0;
  for (let start = 0; start < lines.length && above <= 2; start++) {
    const line = (lines[start] as string).trim();
    if (line === "---" || line === "+++") return closeFrontMatter(lines, start, above === 0);
    if (line.startsWith("## ") || line.startsWith("```")) return null;
    if (line !== "") above++;
  }
  return null;
}

function closeFrontMatter(lines: readonly string[], start: number, isFirst: boolean): Range | null {
  let [keys, others] = [0, 0];
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] as string;
    if (/^(?:---|\+\+\+|\.\.\.)\s*$/.test(line)) {
      return keys > 0 && others <= (isFirst ? keys : 0) ? { start, end: index + 1 } : null;
    }
    if (line.startsWith("## ") || line.startsWith("```")) return null;
    if (KEY.test(line.trimStart())) keys++;
    else if (!isBlank(line) && !/^\s|^- /.test(line)) others++;
  }
  return null;
}

/** Front matter is split at each line's first colon, and is seldom strict YAML; but quotes are honoured. */
export function unquote(value: string): string {
  const quote = value[0];
  if (value.length < 2 || (quote !== '"' && quote !== "'") || !value.endsWith(quote)) return value;
  const inner = value.slice(1, -1);
  if (quote === "'") return inner.replaceAll("''", "").includes("'") ? value : inner.replaceAll("''", "'");
  try {
    return String(JSON.parse(value));
  } catch {
    return inner.includes('"') ? value : inner;
  }
}
