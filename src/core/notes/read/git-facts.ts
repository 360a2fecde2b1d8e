import { unescapeText } from "../escapes";
import { unquote } from "./front-matter";
import { branchInProse, branchInTitle, commitBeside, commitInProse } from "./git-sentences";
import { type Fact, factAt, firstOf, pieceAt, type Source, type Sources } from "./sources";
import { asBranch, branchIn, commitsIn, looksLikeBranch } from "./values";
import { exactTerm } from "./vocabulary";

export function branchOf(sources: Sources): Fact<string> | null {
  const own = sources.field("branch");
  if (own) {
    const name = asBranch(unescapeText(unquote(own.text)));
    return name === null ? null : factAt(name, own);
  }
  const stated = sources.stating("branch");
  const labelled = (source: Source): Fact<string> | null => pieceAt(source, branchIn(source.text));
  if (sources.outline.format !== "free-form") return firstOf(stated, (each) => writtenByTool(each) ?? labelled(each));
  const title = sources.title();
  return (
    firstOf(stated, labelled) ??
    sources
      .hinting("branch")
      .map(labelled)
      .find((fact) => fact && looksLikeBranch(fact.value)) ??
    branchInProse(sources) ??
    (title && pieceAt(title, branchInTitle(title.text)))
  );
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
  const labelled = sources.stating("commit");
  // A "Commit:" that recurs belongs to each piece of work, and none of them need be the last.
  const bare = labelled.filter(({ part }) => part?.kind === "label" && /^\W*commit\W*$/i.test(part.name));
  const stated = labelled.filter((source) => bare.length < 3 || !bare.includes(source));
  const isOlder = ({ part }: Source): boolean => /committed|base|merge|push/i.test(part?.name ?? "");
  const tips = all(stated.filter((source) => !isOlder(source)));
  const beside = tips.length > 0 ? [] : besideBranch(sources, branch);
  const found = [...tips, ...beside, ...all(stated.filter(isOlder))];
  if (found.length > 0) return found;
  const hinted = all(sources.hinting("commit").filter(({ text }) => /^\W{0,4}[0-9a-f]{7}/.test(text)));
  // Several of them are a list of what was done, which grows downwards.
  if (hinted.length > 0) return hinted.length > 2 ? hinted.reverse() : hinted;
  const inSentence = sources.outline.format === "free-form" ? commitInProse(sources) : null;
  return inSentence ? [inSentence] : all(sources.stating("recentCommits").slice(0, 1).filter(isGitLog));
}

/** Git's own log starts with the newest. A list that somebody made for a purpose may not. */
function isGitLog({ part }: Source): boolean {
  return part !== null && (part.kind === "heading" || exactTerm(part.name) !== null);
}

function besideBranch({ outline }: Sources, branch: Fact<string> | null): Fact<string>[] {
  if (!branch?.at) return [];
  const { line, column, length } = branch.at;
  const text = (outline.lines[line] ?? "").slice(column + length);
  const fact = pieceAt({ text, line, column: column + length, part: branch.part }, commitBeside(text));
  return fact ? [fact] : [];
}
