import type { Problem } from "../../base/errors";
import type { Moment } from "../../base/text/time";
import { branchNamed } from "../branch-names";
import { DateFacts } from "./date-facts";
import { findDate } from "./dates";
import { unquote } from "./front-matter";
import { branchOf, commitsOf } from "./git-facts";
import { type Fact, factAt, firstOf, type Source, type Sources } from "./sources";
import { isPlaceholder, unmarked } from "./values";
import { saysNothing } from "./vocabulary";

export type Facts = {
  readonly title: Fact<string> | null;
  readonly createdAt: Fact<Moment> | null;
  readonly expiresAt: Fact<Moment | "never"> | null;
  readonly author: Fact<string> | null;
  readonly branch: Fact<string> | null;
  readonly commit: Fact<string> | null;
  /** `commit` and the less likely ones. */
  readonly commits: readonly string[];
  readonly problems: readonly Problem[];
};

const MOST_COMMITS = 4;

export function readFacts(sources: Sources, path: string): Facts {
  const dates = new DateFacts(sources, path);
  const branch = branchOf(sources);
  const commits = commitsOf(sources, branch);
  return {
    title: titleOf(sources),
    createdAt: dates.createdAt(),
    expiresAt: dates.expiresAt(),
    author: authorOf(sources),
    branch: branch && { ...branch, value: branchNamed(branch.value) },
    commit: commits[0] ?? null,
    commits: [...new Set(commits.map(({ value }) => value))].slice(0, MOST_COMMITS),
    problems: dates.problems,
  };
}

function titleOf(sources: Sources): Fact<string> | null {
  const own = sources.field("title");
  if (own?.text) return factAt(unquote(own.text), own);
  const { format } = sources.outline;
  const heading = sources.title();
  const labelled = sources.stating("title").find(({ part }) => {
    if (!part || part.kind === "heading" || part.value === "") return false;
    return part.kind === "field" || !heading || format !== "free-form";
  });
  if (labelled) return factAt(labelled.part?.kind === "field" ? unquote(labelled.text) : labelled.text, labelled);
  if (!heading?.text) return titleOfSection(sources);
  if (format === "agent-handoff") return factAt(heading.text, heading);
  const suffix = /\s[—–-]\scheckpoint$/i.exec(heading.text);
  if (suffix) return factAt(heading.text.slice(0, suffix.index), heading, 0, suffix.index);
  const prefix = /^checkpoint:\s+/i.exec(heading.text)?.[0].length ?? 0;
  const rest = heading.text.slice(prefix);
  const isOnlyTime = prefix > 0 && findDate(rest)?.length === rest.length;
  return isOnlyTime ? factAt(heading.text, heading) : factAt(unmarked(rest), heading, prefix, rest.length);
}

/** "# Where I left off", or a log's newest entry, names the note. With no place, so that a new title leaves it be. */
function titleOfSection(sources: Sources): Fact<string> | null {
  const [only, other] = sources.outline.parts.filter(({ kind, level }) => kind === "heading" && level === 1);
  const part = only?.name && !other ? only : sources.log.newest?.part;
  return part?.kind === "heading" ? { value: unmarked(sources.textOf(part).text), at: null, part: null } : null;
}

function authorOf(sources: Sources): Fact<string> | null {
  const inDialect = sources.outline.format !== "free-form";
  const nameIn = (source: Source): Fact<string> | null => {
    const written = source.part?.kind === "field" ? unquote(source.text) : source.text;
    const name = inDialect ? written : unmarked(written);
    const isNoName = inDialect
      ? /^\[?unknown\]?$/.test(name)
      : name.length > 120 || saysNothing(name) || isPlaceholder(name);
    return name === "" || isNoName ? null : factAt(name, source);
  };
  const signatureIn = (source: Source): Fact<string> | null => {
    const by = /\sby\s(?=\S)/.exec(source.text);
    if (!by) return null;
    const start = by.index + by[0].length;
    const isBracketed = source.text.endsWith(")") && source.text.slice(0, start).includes("(");
    const text = source.text.slice(start, isBracketed ? -1 : undefined);
    return nameIn({ ...source, text, column: source.column + start });
  };
  const own = sources.field("created_by");
  if (own) return nameIn(own);
  return firstOf(sources.stating("author"), nameIn) ?? firstOf(sources.stating("date"), signatureIn);
}
