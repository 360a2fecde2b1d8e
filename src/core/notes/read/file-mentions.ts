import type { FileMention } from "../model";
import { indentOf } from "./blocks";
import type { Meaning } from "./meanings";
import type { Outline } from "./outline";
import type { Part } from "./parts";

const LONGEST_PATH = 400;
const MOST_MENTIONS = 5000;

// A code span, a link's destination, an address, or a run of characters that a path may hold.
const TOKEN =
  /(`{1,3})([^`]{1,400})\1|\]\(<([^<>]{1,400})>\)|\b[a-z]{3,5}:\/\/[^\s<>)`]*|(?:[^\s`,;"<>|=\]\u2013-\u201f\u2190-\u2bff\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]|\](?!\()){1,500}/g;
const STATUS_LINE = /^\s*(?:[-*]\s+)?`?(?:[MADRCU][MADTU]?|\?\?|modified:|new file:|deleted:|renamed:)`?\s+(?=\S)/;
const SAYS_UNCOMMITTED =
  /uncommitted|not (?:yet )?committed|unstaged|untracked|\bstaged\b|未提交|未コミット|미커밋|незакоммич|не закоммич|nicht committe|non commit|sin commit|não commit/i;
const SAYS_CHANGED =
  /\b(?:modified|added|created|new|deleted|renamed|changed|conflicted|unsaved)\b|`(?:[ MADRCU][ MADTU]?|\?\?)`/i;
const WELL_KNOWN = /^(?:[A-Z][a-z]+file|LICENSE|CODEOWNERS)$/;
const LINE_SUFFIX = /(?::L?|#L)(\d{1,7})(?::\d+|C\d+)?(?:[-–~]L?\d+(?:C\d+)?)?$/;
const LINE_AFTER =
  /^[`*)]{0,3}(?::(\d{1,7})\b|[\s,]{0,2}[(（|]?\s?(?:(?:at|on|around|near) )?~?(?:(?:lines?|ln|zeilen?|lignes?|l[ií]neas?|linhas?|строк[аие]|стр|라인)[.:]? ?~?|L|第\s?)(\d{1,7})|\s?[(（の]?\s?(\d{1,7})(?:[-–~]\d+)?\s?(?:行目|번째 줄))/i;

const SILENT = new Set<Meaning | null | undefined>([
  "generated",
  "earlier",
  "scaffold",
  "recentCommits",
  "commit",
  "date",
  "expiry",
  "author",
]);

/** Everything that may name a file, in order. The repository decides which do. */
export function findMentions(outline: Outline, superseded: readonly boolean[]): FileMention[] {
  const { lines, blocks, owners, format } = outline;
  const mentions: FileMention[] = [];
  // Only the dialect's own word on its tree makes "modified" mean "not committed".
  const isDirty =
    format !== "free-form" &&
    !outline.parts.some((part) => part.meaning === "uncommitted" && /^(?:no|none|clean|0)\b/i.test(part.value));
  for (let index = 0; index < lines.length && mentions.length < MOST_MENTIONS; index++) {
    const block = blocks[index];
    const owner = owners[index] ?? null;
    if (!block || (block.kind !== "text" && block.kind !== "code" && block.kind !== "heading")) continue;
    if (
      superseded[index] ||
      SILENT.has(owner?.meaning) ||
      (format === "agent-handoff" && (block.kind === "heading" || index < (outline.frontMatter?.end ?? 0)))
    )
      continue;
    const line = lines[index] as string;
    const isAboutFiles = owner?.meaning === "files" || owner?.meaning === "uncommitted";
    if (!isAboutFiles && !/[./\\`]|file|LICENSE/.test(line)) continue;
    const status = isAboutFiles || owner?.meaning === "git" || block.kind === "code" ? STATUS_LINE.exec(line) : null;
    const listed = isAboutFiles && !(format === "agent-handoff" && owner.meaning === "uncommitted");
    const uncommitted =
      (status !== null && (owner?.meaning !== "files" || isDirty)) ||
      isUncommitted(owner) ||
      (SAYS_UNCOMMITTED.test(line) && !/\b(?:no|nothing) (?:uncommitted|un)/i.test(line)) ||
      (listed && isDirty && SAYS_CHANGED.test(line.replace(/\S*[./]\w\S*/g, "")));
    const start =
      status?.[0].length ??
      (owner?.line === index && owner.kind !== "heading"
        ? owner.column
        : block.item?.line === index
          ? block.item.column
          : indentOf(line));
    const from = owner?.line === index && owner.kind !== "heading" ? owner.column : 0;
    const add = (text: string, column: number, isDelimited: boolean): void => {
      const suffix = text.includes(":") || text.includes("#") ? LINE_SUFFIX.exec(text) : null;
      const name = suffix ? text.slice(0, suffix.index) : text;
      if (name === "" || name.length > LONGEST_PATH || mentions.length >= MOST_MENTIONS) return;
      const isFirst = (isAboutFiles || status !== null) && column <= start + 3;
      if (!isFirst && !/[^\s.]\.[A-Za-z]\w*$|^\.\w|[^\s/\\][/\\][^\s/\\]/.test(name) && !WELL_KNOWN.test(name)) return;
      const end = column + text.length;
      const after = suffix || end >= line.length - 1 ? null : LINE_AFTER.exec(line.slice(end, end + 40));
      const number = Number(suffix?.[1] ?? after?.[1] ?? after?.[2] ?? after?.[3] ?? 0);
      const before = isDelimited || column <= start ? "" : line.slice(Math.max(start, column - 100), column);
      mentions.push({
        text: name,
        line: number || null,
        at: { line: index + 1, column, length: text.length },
        before,
        listed,
        uncommitted,
      });
    };
    scan(line, from, line.length, add);
  }
  return mentions;
}

function isUncommitted(owner: Part | null): boolean {
  if (owner?.meaning === "uncommitted") return true;
  return owner?.meaning === "files" && (owner.parent?.meaning === "uncommitted" || SAYS_UNCOMMITTED.test(owner.name));
}

type Add = (text: string, column: number, isDelimited: boolean) => void;

function scan(line: string, from: number, to: number, add: Add): void {
  for (let position = from; position < to; ) {
    TOKEN.lastIndex = position;
    const match = TOKEN.exec(line);
    if (!match || match.index >= to) return;
    position = TOKEN.lastIndex;
    const [whole, ticks, code, destination] = match;
    if (ticks && code) {
      const column = match.index + ticks.length + indentOf(code);
      if (!code.includes("://")) add(code.trim(), column, true);
      if (/[\s,;:=(]/.test(code.trim().replace(LINE_SUFFIX, ""))) scan(line, column, position - ticks.length, add);
    } else if (destination) {
      add(destination, match.index + 3, true);
    } else if (whole.startsWith("file:///") || !whole.includes("://")) {
      addRun(whole, match.index, add);
    }
  }
}

// A name ends with its extension and line, whatever follows without a space: a particle, "::test", "'s", a bracket.
const NAME_END =
  /\.[A-Za-z][A-Za-z0-9]{0,11}(?:(?::L?|#L)\d{1,7}(?::\d+)?(?:-L?\d+)?)?(?=[^\0-\x7f]|[:#](?!L?\d)|['?!]|\((?!\w+\)\/))/g;

function addRun(run: string, column: number, add: Add): void {
  let start = 0;
  if (/[^\w./-]/.test(run)) {
    for (const match of run.matchAll(NAME_END)) {
      const end = match.index + match[0].length;
      addTrimmed(run.slice(start, end), column + start, add);
      start = end;
    }
  }
  if (start < run.length) addTrimmed(run.slice(start), column + start, add);
}

function addTrimmed(run: string, column: number, add: Add): void {
  let [start, end] = [0, run.length];
  while (end > start && ".:!?*'~)]}\\".includes(run.charAt(end - 1))) end--;
  const opens = (mark: string, closing: string): boolean =>
    run[start] === mark && !run.slice(start, end).includes(closing);
  while (
    start < end &&
    ("*':".includes(run.charAt(start)) ||
      run.startsWith("~~", start) ||
      opens("(", ")") ||
      opens("[", "]") ||
      (run[start] === "(" && run.slice(start, end).split("(").length > run.slice(start, end).split(")").length))
  )
    start++;
  if (run[end - 1] === "_" && run[start] === "_") {
    while (run[end - 1] === "_" && run[start] === "_") [start, end] = [start + 1, end - 1];
  }
  if (end > start) add(run.slice(start, end), column + start, false);
}
