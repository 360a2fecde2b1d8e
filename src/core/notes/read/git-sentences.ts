import { fieldOf, isProse, type Meaning } from "./meanings";
import { Surroundings, shows } from "./signs";
import { type Fact, firstOf, pieceAt, type Source, type Sources } from "./sources";
import { asBranch, commitsIn, looksLikeBranch, type Piece } from "./values";
import { exactTerm, isPadded, paddedTerm } from "./vocabulary";

const OPENING_LINES = 10;
const LONGEST_SENTENCES = 400;
const USUAL_PREFIX = /^(?:feat|feature|fix|bugfix|hotfix|chore|refactor|wip|spike|perf|claude|codex)\/[\w./-]*\w$/;
const ANOTHER_REPOSITORY = /(?:[\s`(](?:~|\.\.)\/\S+|submodule|(?:other|separate|sibling|own|upstream) repo)[^.;]*$/i;
const SOURCE_FOLDER = /^(?:src|lib|app|apps|packages|tests)\//;

export function branchInProse(sources: Sources): Fact<string> | null {
  const transcript = sources.lines(["code"], isAboutGit);
  return (
    firstOf([...statusLines(sources), ...transcript], (line) => pieceAt(line, branchInSentence(line.text, true))) ??
    firstOf(outputsOf(transcript, /git (?:branch --show-current|rev-parse --abbrev-ref HEAD)$/), (line) =>
      pieceAt(line, asBranch(line.text) ? { text: line.text, index: 0 } : null),
    ) ??
    firstOf(reportLines(sources), (line) => pieceAt(line, branchInSentence(line.text, false)))
  );
}

export function commitInProse(sources: Sources): Fact<string> | null {
  const transcript = sources.lines(["code"], isAboutGit);
  return (
    firstOf([...statusLines(sources), ...transcript], (line) => pieceAt(line, commitInSentence(line.text, true))) ??
    firstOf(outputsOf(transcript, /git (?:log(?: -[\w-]*| \d+)*|rev-parse (?:--short )?HEAD)$/), (line) =>
      pieceAt(line, commitsIn(line.text)[0] ?? null),
    ) ??
    firstOf(reportLines(sources), (line) => pieceAt(line, commitInSentence(line.text, false)))
  );
}

/** Only a name with one of the usual prefixes, or one with its commit, since "CI/CD" is no branch. */
export function branchInTitle(title: string): Piece | null {
  const isSure = ({ text, index }: Piece): boolean =>
    USUAL_PREFIX.test(text) || /^`? @ `?[0-9a-f]{7}/.test(title.slice(index + text.length));
  return namesIn(title).find((name) => looksLikeBranch(name.text) && isSure(name)) ?? null;
}

/** After a branch's name: " @ 1a2b3c4", " (commit 1a2b3c4)"; but not ", cut from main at 1a2b3c4". */
export function commitBeside(text: string): Piece | null {
  const [first] = commitsIn(text);
  if (!first) return null;
  const between = text
    .slice(0, first.index)
    .replace(/[^\p{L}]+/gu, " ")
    .trim();
  const isCalledOne = !shows("other", between) && new Surroundings(text, first.index, 0).follows("commit", 3);
  const isBeside =
    /^(?:(?:is |currently |clean |pushed )*at)?$/i.test(between) || (between.length <= 30 && isCalledOne);
  return isBeside ? first : commitInSentence(text, true);
}

const isAboutGit = (about: Meaning | null): boolean => about === "git" || about === "branch";

/** Where a sentence about git is about the present: at the top, and under a heading on the state or on git. */
function statusLines(sources: Sources): Source[] {
  const firstSection = sources.outline.parts.find(({ kind, meaning }) => kind === "heading" && meaning !== "title");
  const isBesideAFact = (about: Meaning | null): boolean => about === null || about === "date" || about === "started";
  const opening = sources.lines(["text"], (about, order) => isBesideAFact(about) && order < OPENING_LINES);
  return [
    ...opening.filter(({ line }) => line < (firstSection?.line ?? Infinity)),
    ...sources.lines(["heading"], (about, order) => about === null && order === 0),
    ...sources.lines(["text", "heading"], (about) => isAboutGit(about) || about === "state" || about === "status"),
  ];
}

/** Where a sentence may be about any time, so that it has to say which. Steps are about the future. */
function reportLines(sources: Sources): Source[] {
  return sources.lines(["text"], (about) => about === null || isProse(fieldOf(about)));
}

/** The first line that a command printed, in a pasted terminal session. */
function outputsOf(transcript: readonly Source[], command: RegExp): Source[] {
  return transcript.filter(({ line }, index) => {
    const above = transcript[index - 1];
    return above?.line === line - 1 && command.test(above.text.slice(0, 100));
  });
}

const GIT_STATUS = /^(?:On branch |## (?=\S+\.{3}))([^\s.]+(?:\.[^\s.]+)*)(?:$|\.{3}|[,.]\s)/;
const STARTS_ON_BRANCH =
  /^(?:[\w *]{1,20}:\**\s)?\**(?:(?:currently|still|now|working|we are|we're|you are|all work is|work is) )*on (?:the )?(?:branch )?\**`([^`\s]+)`/i;
const BRANCH_AT_COMMIT = /^(?:[\w *]{1,20}:\**\s)?\**`?([^`\s*]+)`?\** (?:is )?(?:at|@) \**`?[0-9a-f]{7}/;

function branchInSentence(whole: string, isStatus: boolean): Piece | null {
  const text = whole.slice(0, LONGEST_SENTENCES);
  const opensWithIt = isStatus || /^\W{0,3}(?:all work is|work is|we are|you are|currently) on\b/i.test(text);
  const match = opensWithIt && (GIT_STATUS.exec(text) ?? STARTS_ON_BRANCH.exec(text) ?? BRANCH_AT_COMMIT.exec(text));
  if (match && looksLikeBranch(match[1] ?? "") && !SOURCE_FOLDER.test(match[1] ?? "")) {
    return { text: match[1] as string, index: match[0].lastIndexOf(match[1] as string) };
  }
  const isTheBranch = ({ text: name, index }: Piece): boolean => {
    const isQuoted = text[index - 1] === "`" && text[index + name.length] === "`";
    const isShaped = looksLikeBranch(name) && !SOURCE_FOLDER.test(name) && !name.startsWith("origin/");
    if (!(isShaped || (isQuoted && asBranch(name))) || !/\p{L}/u.test(name) || commitsIn(name)[0]?.text === name)
      return false;
    const endsClause = isQuoted || /^(?:[,;)]|\.\s|\.?$)/.test(text.slice(index + name.length));
    if (isStatus && endsClause && meaningOf(leadBefore(text, index)) === "branch") return true;
    const around = new Surroundings(text, index, name.length);
    const isNamed = isShaped && (isQuoted || !/^[a-z]+(?:-[a-z]+)+$/i.test(name));
    const isCalledOne = around.follows("branch", 2) || around.precedes("branch", /^[ -~]*$/.test(text) ? 1 : 2);
    // "We fix/replace it" and "the `feature/flags` module" name none.
    const isOn = /\bon \W{0,3}$/i.test(text.slice(0, index));
    const standsAsOne = (isQuoted || /[\d-]/.test(name)) && !/^[`*]{0,3} \p{L}/u.test(text.slice(index + name.length));
    const isUsual = USUAL_PREFIX.test(name) && isShaped && (isOn || standsAsOne);
    const isTrunkAtCommit = isOn && /^(?:main|master)\W{1,5}[0-9a-f]{7}/.test(text.slice(index));
    const isNow = isStatus || around.has("present") || meaningOf(text.slice(0, index)) === "branch";
    return ((isNamed && isCalledOne) || isUsual || isTrunkAtCommit) && isNow && !around.has("other");
  };
  return namesIn(text).find(isTheBranch) ?? null;
}

function namesIn(text: string): Piece[] {
  const names = text.slice(0, LONGEST_SENTENCES).matchAll(/(?<=`)[^`\s]+(?=`)|(?<![\w./`-])\w[\w./-]*\w/g);
  return Array.from(names, (match) => ({ text: match[0], index: match.index }));
}

/** Any sentence may name a commit; only one that it calls HEAD, or the last, is the note's. */
function commitInSentence(text: string, isStatus: boolean): Piece | null {
  const isHead = ({ text: id, index }: Piece): boolean => {
    if (ANOTHER_REPOSITORY.test(text.slice(Math.max(0, index - 80), index))) return false;
    const lead = leadBefore(text, index);
    if (isStatus && meaningOf(lead) === "commit")
      return isPadded(lead) || /head|tip/i.test(lead) || text.trimStart().startsWith(lead);
    if (/^`?\s?(?:is|=|が)\s?HEAD/.test(text.slice(index + id.length))) return true;
    const around = new Surroundings(text, index, id.length);
    const isOfAnother = around.follows("other", 6) || around.follows("subject", 3);
    return around.follows("commit", 3) && around.follows("present", 4) && !isOfAnother;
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
