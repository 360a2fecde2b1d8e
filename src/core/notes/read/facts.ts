import type { Problem } from "../../errors";
import type { Moment } from "../../text/time";
import { indentOf } from "./blocks";
import { atTime, type FoundDate, findDate } from "./dates";
import type { Entry } from "./entries";
import { unquote } from "./front-matter";
import { fieldOf, type Meaning } from "./meanings";
import { headingText, type Outline, type Part } from "./outline";
import { asBranch, branchIn, commitsIn, isPlaceholder, type Piece, unmarked } from "./values";
import { exactTerm, saysNothing } from "./vocabulary";

export type Span = { readonly line: number; readonly column: number; readonly length: number };

/** A value and where the note states it. Both `at` and `part` are null for what only the file's name says. */
export type Fact<T> = { readonly value: T; readonly at: Span | null; readonly part: Part | null };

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

/** Text that may hold a fact. */
type Source = { readonly text: string; readonly line: number; readonly column: number; readonly part: Part | null };

export function readFacts(outline: Outline, newest: Entry | null, path: string): Facts {
  const reader = new FactReader(outline, newest, path);
  const createdAt = reader.createdAt();
  const commits = reader.commits();
  return {
    title: reader.title(),
    createdAt,
    expiresAt: reader.expiresAt(),
    author: reader.author(),
    branch: reader.branch(),
    commit: commits[0] ?? null,
    commits: [...new Set(commits.map(({ value }) => value))].slice(0, 4),
    problems: reader.problems,
  };
}

function factAt<T>(value: T, source: Source, index = 0, length = source.text.length): Fact<T> {
  const at = source.line < 0 ? null : { line: source.line, column: source.column + index, length };
  return { value, at, part: source.part };
}

function pieceAt(source: Source, piece: Piece): Fact<string> {
  return factAt(piece.text, source, piece.index, piece.text.length);
}

function firstOf<T>(sources: readonly Source[], read: (source: Source) => T | null): T | null {
  for (const source of sources) {
    const found = read(source);
    if (found) return found;
  }
  return null;
}

class FactReader {
  readonly problems: Problem[] = [];
  private readonly byMeaning = new Map<Meaning, Part[]>();
  private readonly isHandoff: boolean;

  constructor(
    private readonly outline: Outline,
    private readonly newest: Entry | null,
    private readonly path: string,
  ) {
    this.isHandoff = outline.format === "agent-handoff";
    for (const part of outline.parts) {
      if (part.meaning === null || part.superseded) continue;
      const parts = this.byMeaning.get(part.meaning) ?? [];
      if (parts.push(part) === 1) this.byMeaning.set(part.meaning, parts);
    }
  }

  title(): Fact<string> | null {
    const stated = this.sources("title").filter(
      ({ part }) => part?.kind === "field" || part?.kind === "label" || part?.kind === "row",
    );
    const heading = this.heading();
    const isPreferred = ({ part }: Source): boolean =>
      part?.kind === "field" || !heading || this.outline.format !== "free-form";
    const named = stated.find((source) => source.text !== "" && isPreferred(source));
    if (named) return factAt(named.part?.kind === "field" ? unquote(named.text) : named.text, named);
    if (!heading || heading.text === "") return null;
    if (this.isHandoff) return factAt(heading.text, heading);
    const suffix = /\s[—–-]\scheckpoint$/i.exec(heading.text);
    if (suffix) return factAt(heading.text.slice(0, suffix.index), heading, 0, suffix.index);
    const prefix = /^checkpoint:\s+/i.exec(heading.text)?.[0].length ?? 0;
    const rest = heading.text.slice(prefix);
    const isOnlyTime = prefix > 0 && findDate(rest)?.length === rest.length;
    return isOnlyTime ? factAt(heading.text, heading) : factAt(unmarked(rest), heading, prefix, rest.length);
  }

  createdAt(): Fact<Moment> | null {
    const own = this.field("created_at");
    const recorded = own && this.dateIn(own);
    if (recorded) return recorded;
    const stated = this.sources("date").filter(({ part }) => !this.isAboutSomethingElse(part));
    const heading = this.heading();
    const entry = this.newest?.dated ? this.dateIn(this.lineOf(this.newest.dated)) : null;
    const headed = this.outline.parts.filter(
      (part) => part.kind === "heading" && !part.superseded && fieldOf(part.meaning) === "state",
    );
    const dateIn = (source: Source): Fact<Moment> | null => this.dateIn(source);
    const named = this.dateInName();
    const labelled = firstOf([...stated, ...this.sources("time")], dateIn) ?? (heading && this.dateIn(heading));
    const isEntryNewer = entry && (!labelled || entry.value.iso.slice(0, 10) > labelled.value.iso.slice(0, 10));
    const found =
      (isEntryNewer ? entry : labelled) ??
      firstOf(
        this.sources("started").filter(({ part }) => !this.isAboutSomethingElse(part)),
        dateIn,
      ) ??
      named ??
      firstOf([...this.opening(), ...headed.map((part) => this.lineOf(part))], dateIn);
    const unread = own ?? (found || this.problems.length > 0 ? null : stated.find(({ text }) => /\d{4}/.test(text)));
    if (unread)
      this.problem(
        "unreadable-date",
        `"${unread.text.slice(0, 60)}" is not a full date. Write it as YYYY-MM-DD.`,
        unread,
      );
    if (found?.value.precision !== "day") return found;
    const time = this.sources("time").find(({ line }) => Math.abs(line - (found.at?.line ?? line)) <= 3);
    const sameDay = named?.value.iso.startsWith(found.value.iso) ? named.value : found.value;
    return { ...found, value: time ? atTime(found.value, time.text) : sameDay };
  }

  expiresAt(): Fact<Moment | "never"> | null {
    const own = this.field("expires_at");
    const read = (source: Source): Fact<Moment | "never"> | null =>
      /^["']?never\b/i.test(source.text) ? factAt("never", source, source.text.search(/n/i), 5) : this.dateIn(source);
    const found = firstOf(
      own
        ? [own]
        : this.sources("expiry").filter(({ part }) => !fieldOf(part?.parent?.meaning ?? null) || !this.isHandoff),
      read,
    );
    if (own && !found)
      this.problem("unreadable-date", `"${own.text.slice(0, 60)}" is neither a date nor "never".`, own);
    return found;
  }

  author(): Fact<string> | null {
    const named = (source: Source): Fact<string> | null => {
      const name = unmarked(unquote(source.text));
      return name === "" || name.length > 120 || saysNothing(name) || isPlaceholder(name) ? null : factAt(name, source);
    };
    const signed = (source: Source): Fact<string> | null => {
      const by = /\sby\s+(?=\S)/.exec(source.text);
      const index = (by?.index ?? 0) + (by?.[0].length ?? 0);
      const name = source.text.slice(index);
      const text = name.endsWith(")") && !name.includes("(") ? name.slice(0, -1) : name;
      return by && named({ ...source, text, column: source.column + index });
    };
    const own = this.field("created_by");
    if (own) return named(own);
    return (
      firstOf(
        this.sources("author").filter(({ part }) => !this.isAboutSomethingElse(part)),
        named,
      ) ?? firstOf(this.sources("date"), signed)
    );
  }

  branch(): Fact<string> | null {
    const own = this.field("branch");
    if (own) {
      const name = asBranch(unquote(own.text));
      return name === null ? null : factAt(name, own);
    }
    return firstOf(this.sources("branch"), (source) => {
      const piece = branchIn(source.text);
      return piece && pieceAt(source, piece);
    });
  }

  commits(): Fact<string>[] {
    const all = (sources: readonly Source[]): Fact<string>[] =>
      sources.slice(0, 8).flatMap((source) => commitsIn(source.text).map((piece) => pieceAt(source, piece)));
    const own = this.field("base_commit");
    if (own) return own.text.startsWith("[") ? [] : all([own]);
    const stated = this.sources("commit");
    const isTip = ({ part }: Source): boolean =>
      !/committed|base/i.test(part?.name ?? "") && !this.isAboutSomethingElse(part);
    const besideBranch = all(this.sources("branch").slice(0, 1)).filter(
      ({ value, at }) =>
        /[a-f]/.test(value) || /[@(`]\s?$/.test(this.outline.lines[at?.line ?? 0]?.slice(0, at?.column) ?? ""),
    );
    const found = [
      ...all(stated.filter(isTip)),
      ...besideBranch,
      ...all(stated.filter((source) => !isTip(source) && !this.isAboutSomethingElse(source.part))),
    ];
    return found.length > 0 ? found : all(this.sources("recentCommits").slice(0, 1)).slice(0, 1);
  }

  /** In agent-handoff/v1, a key of the front matter has the last word. */
  private field(key: string): Source | null {
    if (!this.isHandoff) return null;
    const part = this.outline.parts.find((part) => part.kind === "field" && part.name.toLowerCase() === key);
    return part ? { text: part.value, line: part.line, column: part.column, part } : null;
  }

  /** The values of the parts with this meaning: those of a log's newest entry first, then in order. */
  private sources(meaning: Meaning): Source[] {
    const parts = this.byMeaning.get(meaning) ?? [];
    const { newest } = this;
    const isInNewest = (part: Part): boolean =>
      !!newest &&
      !newest.part.parent?.meaning?.match(/^(?!title)/) &&
      part.line >= newest.part.line &&
      part.line < newest.end;
    const ordered =
      newest && meaning !== "date"
        ? [...parts.filter(isInNewest), ...parts.filter((part) => !isInNewest(part))]
        : parts;
    return ordered.slice(0, 50).flatMap((part) => this.valueOf(part) ?? []);
  }

  /** What follows the name, or else the first line below it. */
  private valueOf(part: Part): Source | null {
    if (part.value !== "") return { text: part.value, line: part.line, column: part.column, part };
    const { lines, blocks, owners } = this.outline;
    for (let line = part.line + 1; line < part.end; line++) {
      const block = blocks[line];
      if (block?.kind !== "text" && block?.kind !== "code") continue;
      const whole = lines[line] ?? "";
      if (owners[line] !== part || /^\W*[\p{L} ]+\W{0,3}[:：]\W/u.test(whole.slice(0, 80))) return null;
      const column = block.item?.line === line ? block.item.column : indentOf(whole);
      return { text: whole.slice(column).trimEnd(), line, column, part };
    }
    return null;
  }

  private lineOf(part: Part): Source {
    const line = this.outline.lines[part.line] ?? "";
    if (part.kind !== "heading") return this.valueOf(part) ?? { text: "", line: part.line, column: 0, part };
    const text = headingText(line);
    return { text, line: part.line, column: line.indexOf(text), part };
  }

  private heading(): Source | null {
    const part = this.outline.parts.find(({ kind, meaning }) => kind === "heading" && meaning === "title");
    return part ? this.lineOf(part) : null;
  }

  /** The first lines, where a date that starts a line or follows a word such as "updated" is the note's. */
  private opening(): Source[] {
    const { lines, blocks, owners } = this.outline;
    const sources: Source[] = [];
    for (let line = 0, seen = 0; line < lines.length && seen < 5; line++) {
      const kind = blocks[line]?.kind;
      if (kind !== "text" && kind !== "heading") continue;
      seen++;
      const text = lines[line] ?? "";
      const date = (owners[line]?.meaning ?? "title") === "title" ? findDate(text) : null;
      const before = text.slice(0, date?.index).replace(/\s(?:on|at|am|le|el|em)\W*$/, "");
      const words = before.split(/[\s.,;]+/).filter((word) => /\p{L}/u.test(word));
      const isDateWord = (count: number): boolean =>
        /^(?:date|started)$/.test(exactTerm(words.slice(-count).join(" "))?.meaning ?? "");
      if (date && (words.length === 0 || kind === "heading" || isDateWord(1) || isDateWord(2)))
        sources.push({ text, line, column: 0, part: null });
    }
    return sources;
  }

  /** A label below an unknown heading in a report of work, as in "### Fix 2 / Commit: …", is about that piece of work. */
  private isAboutSomethingElse(part: Part | null): boolean {
    if (part?.parent?.kind === "heading" && part.parent === this.newest?.part) return false;
    for (let holder = part?.parent, depth = 0; holder; holder = holder.parent, depth++) {
      if (holder.meaning === "git") return false;
      if (holder.meaning === "history" || (depth > 0 && holder.meaning === "done")) return true;
    }
    return Boolean(part?.item?.parent && fieldOf(part.parent?.meaning ?? part.parent?.parent?.meaning ?? null));
  }

  private dateInName(): Fact<Moment> | null {
    const [name = "", folder = ""] = this.path.replace(/\.md$/i, "").split("/").reverse();
    const found = findDate(name) ?? findDate(folder);
    return found?.readings.length === 1 ? { value: found.readings[0] as Moment, at: null, part: null } : null;
  }

  private dateIn(source: Source): Fact<Moment> | null {
    const found = findDate(source.text);
    if (!found) return null;
    const moment = found.readings.length === 1 ? found.readings[0] : this.settle(found);
    if (moment) return factAt(moment, source, found.index, found.length);
    const [dayFirst, monthFirst] = found.readings.map(({ iso }) => iso.slice(0, 10));
    const written = source.text.slice(found.index, found.index + found.length);
    this.problem(
      "ambiguous-date",
      `The date ${written} could be ${dayFirst} or ${monthFirst}. Write it as one of those.`,
      source,
    );
    return null;
  }

  /** Day or month first: the file's name may tell, or the note's other dates, or its language. */
  private settle({ readings }: FoundDate): Moment | undefined {
    const named = this.dateInName()?.value.iso.slice(0, 10);
    const agreeing = readings.find(({ iso }) => named !== undefined && iso.startsWith(named));
    const text = this.outline.lines.join("\n");
    const dayFirst = /(?<![\d/-])(?:1[3-9]|2\d|3[01])([/-])(?:0?[1-9]|1[0-2])\1\d{4}/.test(text);
    const monthFirst = /(?<![\d/-])(?:0?[1-9]|1[0-2])([/-])(?:1[3-9]|2\d|3[01])\1\d{4}/.test(text);
    if (agreeing || dayFirst !== monthFirst) return agreeing ?? readings[dayFirst ? 0 : 1];
    const terms = this.outline.parts.slice(0, 200).flatMap(({ name }) => exactTerm(name) ?? []);
    return terms.filter(({ language }) => language.dayFirst).length * 3 > terms.length ? readings[0] : undefined;
  }

  private problem(code: string, message: string, source: Source): void {
    if (!this.problems.some(({ line }) => line === source.line + 1))
      this.problems.push({ code, message, line: source.line + 1 });
  }
}
