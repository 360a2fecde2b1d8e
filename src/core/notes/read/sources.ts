import { indentOf } from "./blocks";
import { isInNewest, type Log } from "./entries";
import { headingText } from "./find-parts";
import { parseLabel } from "./labels";
import { fieldOf, type Meaning } from "./meanings";
import type { Outline } from "./outline";
import { holderOf, type Part } from "./parts";
import { type Sign, shows } from "./signs";
import type { Piece } from "./values";
import { namesANote } from "./vocabulary";

export type Span = { readonly line: number; readonly column: number; readonly length: number };

/** A value and where the note states it. `at` is null for what only the file's name says. */
export type Fact<T> = { readonly value: T; readonly at: Span | null; readonly part: Part | null };

/** Text that may hold a fact. */
export type Source = {
  readonly text: string;
  readonly line: number;
  readonly column: number;
  readonly part: Part | null;
};

export function factAt<T>(value: T, source: Source, index = 0, length = source.text.length): Fact<T> {
  return { value, at: { line: source.line, column: source.column + index, length }, part: source.part };
}

export function pieceAt(source: Source, piece: Piece | null): Fact<string> | null {
  return piece && factAt(piece.text, source, piece.index, piece.text.length);
}

export function firstOf<S, T>(sources: readonly S[], read: (source: S) => T | null): T | null {
  for (const source of sources) {
    const found = read(source);
    if (found) return found;
  }
  return null;
}

const ABOUT_THE_NOTE = new Set<Meaning | null>(["title", "git", "state", "status"]);
// "Last change", whatever a language calls the change.
const CALLED_LAST = /^\P{L}*(?:last |letzte|zuletzt|derni[eè]re|[uú]ltima|последн|最[后後終]|마지막|최종)/iu;
const MOST_SOURCES = 20;
const MOST_PROSE_LINES = 200;

/** Where a note may state its facts, the likeliest places first. */
export class Sources {
  constructor(
    readonly outline: Outline,
    readonly log: Log,
  ) {}

  /** In agent-handoff/v1, a key of the front matter has the last word. */
  field(key: string): Source | null {
    if (this.outline.format !== "agent-handoff") return null;
    const part = this.outline.parts.find(({ kind, name }) => kind === "field" && name.toLowerCase() === key);
    return part ? { text: part.value, line: part.line, column: part.column, part } : null;
  }

  /** The values of the parts with this meaning: those in a log's newest entry first, then in order. */
  stating(meaning: Meaning): Source[] {
    const parts = this.outline.parts.filter(
      (part) => part.meaning === meaning && !part.superseded && !this.isAside(part),
    );
    const { newest } = this.log;
    if (newest && meaning !== "date" && (holderOf(newest.part.parent)?.meaning ?? "title") === "title") {
      parts.sort((a, b) => Number(isInNewest(b, this.log)) - Number(isInNewest(a, this.log)));
    }
    return parts.slice(0, MOST_SOURCES).flatMap((part) => this.valueOf(part) ?? []);
  }

  /** The values of short labels that no list has, but that hold the sign's word: "Saved locally at", "代码分支". */
  hinting(sign: Sign): Source[] {
    if (this.outline.format !== "free-form") return [];
    const isHint = ({ name }: Part): boolean => {
      if (shows("other", name)) return false;
      if (sign === "date" && CALLED_LAST.test(name.normalize())) return true;
      return (shows(sign, name) || (sign === "date" && namesANote(name))) && !shows("subject", name);
    };
    return this.outline.parts
      .filter((part) => part.meaning === null && !part.superseded && part.value !== "" && part.name.length <= 48)
      .filter((part) => ABOUT_THE_NOTE.has(holderOf(part.parent)?.meaning ?? "title") && !this.isAside(part))
      .slice(0, MOST_PROSE_LINES)
      .filter(isHint)
      .map((part) => this.textOf(part));
  }

  /** A heading's whole text, or a label's value. */
  textOf(part: Part): Source {
    if (part.kind !== "heading") return this.valueOf(part) ?? { text: "", line: part.line, column: part.column, part };
    const line = this.outline.lines[part.line] ?? "";
    const text = headingText(line);
    return { text, line: part.line, column: line.indexOf(text), part };
  }

  title(): Source | null {
    const part = this.outline.parts.find(({ kind, meaning }) => kind === "heading" && meaning === "title");
    return part && !part.superseded ? this.textOf(part) : null;
  }

  /** The current lines of these kinds, without their list markers, where `owner` says what they are about. */
  lines(kinds: readonly string[], isWanted: (about: Meaning | null, order: number) => boolean): Source[] {
    const { lines, blocks, owners } = this.outline;
    const sources: Source[] = [];
    for (let line = 0, order = 0; line < lines.length && sources.length < MOST_PROSE_LINES; line++) {
      const kind = blocks[line]?.kind ?? "blank";
      if (!kinds.includes(kind) || this.log.superseded[line]) continue;
      const about = owners[line]?.meaning ?? null;
      if (isWanted(about === "title" ? null : about, order++)) sources.push(this.lineAt(line, null));
    }
    return sources;
  }

  /** What follows the name, or else the first line below it. */
  private valueOf(part: Part): Source | null {
    if (part.value !== "") return { text: part.value, line: part.line, column: part.column, part };
    const { blocks, owners } = this.outline;
    for (let line = part.line + 1; line < part.end; line++) {
      if (blocks[line]?.kind !== "text" && blocks[line]?.kind !== "code") continue;
      const source = this.lineAt(line, part);
      const name = parseLabel(source.text, 0)?.name ?? "";
      const isLabelled = /^[\p{L} ]+$/u.test(name) && source.text.includes(":");
      return owners[line] === part && !isLabelled ? source : null;
    }
    return null;
  }

  private lineAt(line: number, part: Part | null): Source {
    const whole = this.outline.lines[line] ?? "";
    const item = this.outline.blocks[line]?.item;
    // To Markdown, the Korean date "2026. 3. 5." is a numbered item.
    const column = item?.line === line && !/^\d{4}\./.test(whole) ? item.column : indentOf(whole);
    return { text: whole.slice(column).trimEnd(), line, column, part };
  }

  /** "Commit: …" under "Completed / Fix 2", or in a history, is about that piece of work and not about the note. */
  private isAside(part: Part): boolean {
    if (part.parent?.kind === "heading" && part.parent === this.log.newest?.part) return false;
    for (let holder = part.parent, depth = 0; holder; holder = holder.parent, depth++) {
      if (holder.meaning === "git") return false;
      if (holder.meaning === "history" || (depth > 0 && holder.meaning === "done")) return true;
    }
    const around = holderOf(part.parent)?.meaning ?? null;
    return Boolean(part.item?.parent) && fieldOf(around) !== null && around !== "state";
  }
}
