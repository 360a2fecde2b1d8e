import type { FileMention } from "../model";
import { type Block, indentOf } from "./blocks";
import type { Log } from "./entries";
import { lineInWords } from "./line-numbers";
import type { Meaning } from "./meanings";
import type { Outline } from "./outline";
import type { Part } from "./parts";
import { LINE_SUFFIX, type PathToken, pathTokens } from "./path-tokens";
import { isRowDivider } from "./tables";

const LONGEST_PATH = 400;
const MOST_MENTIONS = 5000;

/** Parts that name no file in play, whatever they hold. */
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

const GIT_STATUS =
  /^\s{0,8}(?:[-*]\s{1,4})?`?(?:[MADRCU][MADTU]?|\?\?|modified:|new file:|deleted:|renamed:)`?\s+(?=\S)/;
const SAYS_UNCOMMITTED =
  /uncommitted|not (?:yet )?committed|unstaged|untracked|未提交|未コミット|미커밋|незакоммич|не закоммич|nicht committe|non commit|sin commit|sem commit|não commit/i;
const DENIES = /\b(?:no|nothing|0|zero) (?:un|not )|^\W{0,4}(?:no|none|nothing|clean|0)\b/i;
const SAYS_CHANGED = /(?<![\w/.-])(?:modified|added|created|new|deleted|renamed|changed)(?![\w/-]|\.\w)/i;
const LOOKS_LIKE_A_PATH =
  /[^\s.]\.[A-Za-z]\w{0,15}$|^\.\w|[^\s/\\][/\\][^\s/\\]|^(?:[A-Z][a-z]+file|LICENSE|CODEOWNERS)$/;

/** What the note says of the files on one line. */
type Setting = {
  readonly index: number;
  /** Where its text starts, after any marker, label or status. */
  readonly start: number;
  /** What stands there is a file, even with no folder and no extension. */
  readonly startsWithFile: boolean;
  readonly listed: boolean;
  readonly uncommitted: boolean;
};

/** Everything that may name a file, in order. The repository decides which do. */
export function findMentions(outline: Outline, log: Log): FileMention[] {
  const { lines, blocks, owners, format, frontMatter } = outline;
  const mentions: FileMention[] = [];
  // A dialect lists the state of the working tree; anyone else's "modified" may well have been committed.
  const changedIsUncommitted = format !== "free-form" && !outline.parts.some(saysClean);
  const isHandoff = format === "agent-handoff";
  for (let index = isHandoff ? (frontMatter?.end ?? 0) : 0; index < lines.length; index++) {
    const { kind } = blocks[index] as Block;
    if (kind !== "text" && kind !== "code" && (kind !== "heading" || format !== "free-form")) continue;
    const owner = owners[index] ?? null;
    const line = lines[index] as string;
    if (log.superseded[index] || SILENT.has(owner?.meaning)) continue;
    if (!listsFiles(owner) && !/\.\w|[/\\]|file|LICENSE|CODEOWNERS/.test(line)) continue;
    const setting = settingOf(outline, index, changedIsUncommitted);
    for (const token of pathTokens(line, owner?.line === index && kind === "text" ? owner.column : 0)) {
      const mention = mentionOf(token, lines, setting);
      if (mention && mentions.push(mention) >= MOST_MENTIONS) return mentions;
    }
  }
  return mentions;
}

/** The same for one line of prose. */
export function mentionsInLine(line: string): FileMention[] {
  const setting = { index: 0, start: 0, startsWithFile: false, listed: false, uncommitted: false };
  return pathTokens(line, 0).flatMap((token) => mentionOf(token, [line], setting) ?? []);
}

function listsFiles(part: Part | null): boolean {
  return part?.meaning === "files" || part?.meaning === "uncommitted";
}

function saysClean({ meaning, value }: Part): boolean {
  return meaning === "uncommitted" && DENIES.test(value);
}

function settingOf({ lines, blocks, owners, format }: Outline, index: number, changedIsUncommitted: boolean): Setting {
  const line = lines[index] as string;
  const { kind, item } = blocks[index] as Block;
  const owner = owners[index] ?? null;
  const isList = listsFiles(owner);
  const status = isList || owner?.meaning === "git" || kind === "code" ? GIT_STATUS.exec(line) : null;
  const afterName = owner?.line === index && kind === "text" ? owner.column : null;
  const start = status?.[0].length ?? afterName ?? (item?.line === index ? item.column : indentOf(line));
  const isChange = status !== null || (isList && SAYS_CHANGED.test(line.slice(start)));
  const uncommitted =
    isUnderUncommitted(owner) ||
    (isChange && (owner?.meaning !== "files" || changedIsUncommitted)) ||
    (SAYS_UNCOMMITTED.test(line) && !DENIES.test(line));
  // The working tree in agent-handoff/v1 holds every change, also those that are not in play.
  const listed = isList && !(format === "agent-handoff" && owner?.meaning === "uncommitted");
  const startsWithFile = kind !== "heading" && !isRowDivider(lines[index + 1]) && (isList || status !== null);
  return { index, start, startsWithFile, listed, uncommitted };
}

function isUnderUncommitted(owner: Part | null): boolean {
  if (!owner) return false;
  if (owner.meaning === "uncommitted") return !saysClean(owner);
  if (owner.meaning === "files" && owner.parent?.meaning === "uncommitted") return true;
  return owner.meaning !== "title" && SAYS_UNCOMMITTED.test(owner.name);
}

function mentionOf(
  { text, column, isDelimited }: PathToken,
  lines: readonly string[],
  setting: Setting,
): FileMention | null {
  const line = lines[setting.index] as string;
  const suffix = text.includes(":") || text.includes("#") ? LINE_SUFFIX.exec(text) : null;
  const name = suffix ? text.slice(0, suffix.index) : text;
  if (name === "" || name.length > LONGEST_PATH) return null;
  const isFirst = setting.startsWithFile && column <= setting.start + 3 && column >= setting.start;
  if (!LOOKS_LIKE_A_PATH.test(name) && !(isDelimited && setting.startsWithFile) && !(isFirst && /\w/.test(name)))
    return null;
  return {
    text: name,
    line: suffix ? Number(suffix[1]) || null : lineInWords(lines, setting.index, column, column + text.length),
    at: { line: setting.index + 1, column, length: text.length },
    before: isDelimited || column <= setting.start ? "" : line.slice(Math.max(setting.start, column - 100), column),
    listed: setting.listed,
    uncommitted: setting.uncommitted,
  };
}
