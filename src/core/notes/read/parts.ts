import type { Words } from "../model";
import type { Block, Item } from "./blocks";
import type { Meaning } from "./meanings";

/** A name, what follows it on its line, and the column at which that starts. */
export type Named = { readonly name: string; readonly value: string; readonly column: number };

export type Kind = "field" | "heading" | "tag" | "label" | "row";

/** A named stretch of a note. Lines count from 0, and `end` is the line after its last. */
export type Part = Named & {
  readonly kind: Kind;
  readonly meaning: Meaning | null;
  /** A heading's level, or the indent of a label or a field. */
  readonly level: number;
  readonly line: number;
  end: number;
  readonly parent: Part | null;
  /** The list item that the label starts. */
  readonly item: Item | null;
  /** It belongs to an older entry of a log. */
  superseded: boolean;
};

/** A piece of someone's words. Lines count from 0, and `end` is the line after its last. */
export type Passage = {
  readonly field: keyof Words;
  readonly text: string;
  readonly line: number;
  readonly end: number;
  readonly part: Part;
};

/** For a line that has no name of its own. No outline lists it, so a revision leaves the line alone. */
export function unlistedPart(named: Named, meaning: Meaning | null, line: number): Part {
  const inNothing = { level: 0, parent: null, item: null, superseded: false };
  return { ...named, ...inNothing, kind: "label", meaning, line, end: line + 1 };
}

/** The nearest part, from this one outwards, that says what its text is. */
export function holderOf(part: Part | null): Part | null {
  let holder = part;
  while (holder && (holder.meaning === null || holder.meaning === "group")) holder = holder.parent;
  return holder;
}

export function isInside(part: Part, meaning: Meaning): boolean {
  let holder = part.parent;
  while (holder && holder.meaning !== meaning) holder = holder.parent;
  return holder !== null;
}

const DEEPEST = 24;

/** The parts found so far, and those that are still open. */
export class PartStack {
  readonly parts: Part[] = [];
  top: Part | null = null;
  private depth = 0;

  constructor(private readonly blocks: readonly Block[]) {}

  open(kind: Kind, named: Named, meaning: Meaning | null, line: number, level = 0, item: Item | null = null): void {
    if (this.depth >= DEEPEST) this.close(line);
    const [{ name, value, column }, parent] = [named, this.top];
    this.top = { kind, name, value, column, meaning, level, line, end: line + 1, parent, item, superseded: false };
    this.parts.push(this.top);
    this.depth++;
  }

  /** Ends the innermost part above this line, less the blank lines there. */
  close(line: number): void {
    const part = this.top;
    if (!part) return;
    let end = line;
    while (end > part.line + 1 && this.blocks[end - 1]?.kind === "blank") end--;
    part.end = Math.max(end, part.line + 1);
    this.top = part.parent;
    this.depth--;
  }

  closeWhile(line: number, shouldClose: (top: Part) => boolean): void {
    while (this.top && shouldClose(this.top)) this.close(line);
  }

  find(matches: (part: Part) => boolean): Part | null {
    let part = this.top;
    while (part && !matches(part)) part = part.parent;
    return part;
  }
}
