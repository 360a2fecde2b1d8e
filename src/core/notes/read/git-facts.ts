import { unescapeText } from "../escapes";
import { unquote } from "./front-matter";
import type { Meaning } from "./meanings";
import { type Fact, factAt, firstOf, type Source, type Sources } from "./sources";
import { asBranch, branchIn, commitsIn, looksLikeBranch, type Piece } from "./values";
import { exactTerm, isPadded, paddedTerm } from "./vocabulary";

const OPENING_LINES = 10;
const SAYS_WHERE_THE_WORK_IS = /^\W{0,3}(?:all work is|work is|we are|you are|currently) on\b/i;

export function branchOf(sources: Sources): Fact<string> | null {
  const own = sources.field("branch");
  if (own) {
    const name = asBranch(unescapeText(unquote(own.text)));
    return name === null ? null : factAt(name, own);
  }
  const stated = sources.stating("branch");
  const labelled = (source: Source): Fact<string> | null => pieceAt(source, branchIn(source.text));
  if (sources.outline.format !== "free-form")
    return firstOf(stated, (source) => writtenByTool(source) ?? labelled(source));
  const title = sources.title();
  return (
    firstOf(stated, labelled) ??
    firstOf(statusLines(sources), (source) => pieceAt(source, branchInSentence(source.text))) ??
    (title && pieceAt(title, branchInTitle(title.text)))
  );
}

/** Only a name with one of the usual prefixes, or one with its commit, since "CI/CD" is no branch. */
function branchInTitle(title: string): Piece | null {
  const match =
    /(?<![\w/.-])(?:(?:feat|feature|fix|bugfix|hotfix|chore|refactor)\/[\w./-]*\w|[\w./-]+(?=`? @ `?[0-9a-f]{7}))/.exec(
      title.slice(0, 400),
    );
  return match && looksLikeBranch(match[0]) ? { text: match[0], index: match.index } : null;
}

/** A name that stands alone may hold any character that git allows. */
function writtenByTool(source: Source): Fact<string> | null {
  const [written = ""] = /^[^\s`]+(?=$| @ )/.exec(source.text) ?? [];
  const name = /^(?:none|n\/a|unknown)$/i.test(written) ? null : asBranch(unescapeText(written).replaceAll("\\_", "_"));
  return name === null ? null : factAt(name, source, 0, written.length);
}

/** The likeliest first: the commit called HEAD or the last, then one beside the branch, then a base. */
export function commitsOf(sources: Sources, branch: Fact<string> | null): Fact<string>[] {
  // What follows a line's first id is that commit's subject.
  const all = (from: readonly Source[]): Fact<string>[] =>
    from.flatMap((source) => pieceAt(source, commitsIn(source.text)[0] ?? null) ?? []);
  const own = sources.field("base_commit");
  if (own) return own.text.startsWith("[") ? [] : all([own]);
  const stated = sources.stating("commit");
  const isOlder = ({ part }: Source): boolean => /committed|base/i.test(part?.name ?? "");
  const tips = all(stated.filter((source) => !isOlder(source)));
  const beside = tips.length > 0 ? [] : besideBranch(sources, branch);
  const found = [...tips, ...beside, ...all(stated.filter(isOlder))];
  if (found.length > 0) return found;
  const lines = sources.outline.format === "free-form" ? statusLines(sources) : [];
  const inSentence = firstOf(lines, (source) => pieceAt(source, commitInSentence(source.text)));
  return inSentence ? [inSentence] : all(sources.stating("recentCommits").slice(0, 1).filter(isGitLog));
}

/** Git's own log starts with the newest. A list that somebody made for a purpose may not. */
function isGitLog({ part }: Source): boolean {
  return part !== null && (part.kind === "heading" || exactTerm(part.name) !== null);
}

function pieceAt(source: Source, piece: Piece | null): Fact<string> | null {
  return piece && factAt(piece.text, source, piece.index, piece.text.length);
}

/** "main @ 1a2b3c4", "`main` (HEAD 1a2b3c4)"; but not "fix/x, cut from main at 1a2b3c4". */
function besideBranch({ outline }: Sources, branch: Fact<string> | null): Fact<string>[] {
  if (!branch?.at) return [];
  const { line, column, length } = branch.at;
  const source = {
    text: (outline.lines[line] ?? "").slice(column + length),
    line,
    column: column + length,
    part: branch.part,
  };
  const [first] = commitsIn(source.text);
  const between = source.text
    .slice(0, first?.index)
    .replace(/[^\p{L}]+/gu, " ")
    .trim();
  const isBeside = first && /^(?:(?:is |currently |clean |pushed )*at)?$/i.test(between);
  const fact = pieceAt(source, isBeside ? first : commitInSentence(source.text));
  return fact ? [fact] : [];
}

/** Where a sentence about git is about the present: at the top, and under a heading on the state or on git. */
function statusLines(sources: Sources): Source[] {
  const isAboutNow = (about: Meaning | null): boolean =>
    about === "git" || about === "state" || about === "status" || about === "branch";
  const firstSection = sources.outline.parts.find(({ kind, meaning }) => kind === "heading" && meaning !== "title");
  const opening = sources.lines(["text"], (about, order) => about === null && order < OPENING_LINES);
  const prose = [
    ...opening.filter(({ line }) => line < (firstSection?.line ?? Infinity)),
    ...sources.lines(["heading"], (about, order) => about === null && order === 0),
    ...sources.lines(["text", "heading"], isAboutNow),
    ...sources
      .lines(["text"], (about) => about === null || about === "context")
      .filter(({ text }) => SAYS_WHERE_THE_WORK_IS.test(text)),
  ];
  return [...prose, ...sources.lines(["code"], (about) => about === "git" || about === "branch")];
}

const GIT_STATUS = /^(?:On branch |## (?=\S+\.{3}))([^\s.]+(?:\.[^\s.]+)*)(?:$|\.{3}|[,.]\s)/;
const STARTS_ON_BRANCH =
  /^(?:[\w *]{1,20}:\**\s)?\**(?:(?:currently|still|now|working|we are|we're|you are|all work is|work is) )*on (?:the )?(?:branch )?\**`([^`\s]+)`/i;
const BRANCH_AT_COMMIT = /^(?:[\w *]{1,20}:\**\s)?\**`?([^`\s*]+)`?\** (?:is )?(?:at|@) \**`?[0-9a-f]{7}/;

function branchInSentence(whole: string): Piece | null {
  const text = whole.slice(0, 400);
  const match = GIT_STATUS.exec(text) ?? STARTS_ON_BRANCH.exec(text) ?? BRANCH_AT_COMMIT.exec(text);
  if (match?.[1] && looksLikeBranch(match[1])) return { text: match[1], index: match[0].lastIndexOf(match[1]) };
  for (const word of text.matchAll(/(?<=`)[^`\s]+(?=`)|(?<=\s)[\w./-]*\w(?=[,;)]|\.\s|\.?$)/g)) {
    const isQuoted = text[word.index - 1] === "`";
    const isBranch = isQuoted ? asBranch(word[0]) !== null : looksLikeBranch(word[0]);
    if (isBranch && meaningOf(leadBefore(text, word.index)) === "branch") return { text: word[0], index: word.index };
  }
  return null;
}

/** Any sentence may name a commit; only one that it calls HEAD, or the last, is the note's. */
function commitInSentence(text: string): Piece | null {
  const isHead = ({ text: id, index }: Piece): boolean => {
    const lead = leadBefore(text, index);
    if (meaningOf(lead) === "commit")
      return isPadded(lead) || /head|tip/i.test(lead) || text.trimStart().startsWith(lead);
    return /^`?\s?(?:is|=|が)\s?HEAD/.test(text.slice(index + id.length));
  };
  return commitsIn(text).find(isHead) ?? null;
}

/** The words between the last punctuation and this place, as in "…, on branch `x`". */
function leadBefore(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - 50), index).replace(/[`*:：=\s]+$/, "");
  return before.split(/[.,;:()`|·—，；。：（/]/).at(-1) ?? "";
}

function meaningOf(lead: string): Meaning | null {
  return (exactTerm(lead) ?? paddedTerm(lead))?.meaning ?? null;
}
