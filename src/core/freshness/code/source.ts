import { decodeNote } from "../../notes/encoding";
import { languageOf } from "./languages";
import type { Region } from "./region";
import { splitCode } from "./split-code";
import { splitMarkdown } from "./split-markdown";

/** One version of a text file, with LF line ends. It is split into regions when they are first asked for. */
export class Source {
  /** Null for bytes that are not text. */
  static of(path: string, bytes: Buffer): Source | null {
    const { text, problems } = decodeNote(bytes);
    return problems.length > 0 ? null : new Source(path, text);
  }

  readonly lines: readonly string[];
  private split: readonly Region[] | null | undefined;
  private byName: Map<string, Region[]> | undefined;

  constructor(
    private readonly path: string,
    readonly text: string,
  ) {
    this.lines = text.split("\n");
  }

  /** In order. Null for a file that can only be judged whole. */
  get regions(): readonly Region[] | null {
    if (this.split === undefined) {
      const language = languageOf(this.path);
      if (language === "markdown") this.split = splitMarkdown(this.text, this.lines);
      else this.split = language && splitCode(this.text, language);
    }
    return this.split;
  }

  linesOf({ start, end }: Region): readonly string[] {
    return this.lines.slice(start, end);
  }

  /** The regions of this name, in any container. */
  named(name: string): readonly Region[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const region of this.regions ?? []) {
        const namesakes = this.byName.get(region.name) ?? [];
        if (namesakes.push(region) === 1) this.byName.set(region.name, namesakes);
      }
    }
    return this.byName.get(name) ?? [];
  }

  /** Where this text holds another's region word for word, in the same container. */
  twinOf(other: Source, region: Region): Region | undefined {
    const length = region.end - region.start;
    const isSame = ({ scope, start, end }: Region): boolean =>
      scope === region.scope &&
      end - start === length &&
      other.linesOf(region).every((line, at) => line === this.lines[start + at]);
    const twins = this.named(region.name).filter(isSame);
    if (twins.length === 0) return undefined;
    // Of two that were alike, one may have changed, and there is no telling which.
    const before = other.named(region.name).filter((each) => other.isAlike(each, region));
    return twins.length < before.length ? undefined : twins[before.indexOf(region)];
  }

  /** What another's region has become here: itself, else the likeliest of its name that the other does not hold. */
  counterpartOf(other: Source, region: Region): Region | undefined {
    const twin = this.twinOf(other, region);
    if (twin) return twin;
    const known = new Set(other.linesOf(region));
    const likeness = (each: Region): number =>
      (each.scope === region.scope ? 2 : 0) +
      this.linesOf(each).filter((line) => known.has(line)).length / (each.end - each.start);
    return this.named(region.name)
      .filter((each) => (each.kind === "header") === (region.kind === "header") && !other.twinOf(this, each))
      .map((each) => ({ each, likeness: likeness(each) }))
      .filter(({ likeness }) => likeness >= 0.5)
      .sort((a, b) => b.likeness - a.likeness)[0]?.each;
  }

  private isAlike(a: Region, b: Region): boolean {
    return a === b || (a.scope === b.scope && this.linesOf(a).join("\n") === this.linesOf(b).join("\n"));
  }
}
