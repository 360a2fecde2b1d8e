import { isAscii } from "node:buffer";
import { CheckpointError, type Problem } from "../../base/errors";
import { decodeNote, encodeNote, type NoteEncoding } from "../encoding";
import { type Analysis, analyseNote } from "../read/analyse";
import type { Span } from "../read/sources";
import { splitStateComment } from "../state-comment";

/** `end` is null for a line that takes the note's usual line end. */
type Line = { readonly text: string; readonly end: string | null };

/** A note under revision. Lines that no edit touches keep their bytes. Each edit shifts the lines below it. */
export class NoteText {
  private lines: Line[];
  private readonly encoding: NoteEncoding;
  private analysed: Analysis | null = null;

  constructor(
    bytes: Uint8Array,
    private readonly path: string,
  ) {
    const { text, encoding, problems } = decodeNote(bytes);
    if (problems[0]) {
      const message = `${path} was left alone, since rewriting it could lose some of it. ${problems[0].message}`;
      throw new CheckpointError("unreadable", message, "Open it as text, and save it as UTF-8.");
    }
    const ends = encoding.charset.startsWith("utf-16")
      ? []
      : Buffer.from(bytes)
          .toString("latin1")
          .match(/\r{0,2}\n|\r/g);
    this.encoding = encoding;
    this.lines = text.split("\n").map((line, index) => ({ text: line, end: ends?.[index] ?? null }));
  }

  get text(): string {
    return this.lines.map(({ text }) => text).join("\n");
  }

  get analysis(): Analysis {
    this.analysed ??= analyseNote(splitStateComment(this.text).body, this.path);
    return this.analysed;
  }

  line(index: number): string {
    return this.lines[index]?.text ?? "";
  }

  setLine(index: number, text: string): void {
    if (text === this.line(index)) return;
    this.lines[index] = { text, end: this.lines[index]?.end ?? null };
    this.analysed = null;
  }

  replace({ line, column, length }: Span, text: string): void {
    this.setLine(line, this.line(line).slice(0, column) + text + this.line(line).slice(column + length));
  }

  /** Takes out some lines, and puts `blocks` before the line that was at `at`. */
  splice(removed: Iterable<number>, at: number, blocks: readonly string[]): void {
    const gone = new Set(removed);
    const kept = (from: number, to?: number): Line[] =>
      this.lines.slice(from, to).filter((_, offset) => !gone.has(from + offset));
    const added = blocks.flatMap((block) => block.split("\n")).map((text) => ({ text, end: null }));
    this.lines = [...kept(0, at), ...added, ...kept(at)];
    this.analysed = null;
  }

  remove(lines: Iterable<number>): void {
    this.splice(lines, 0, []);
  }

  insert(at: number, blocks: readonly string[]): void {
    this.splice([], at, blocks);
  }

  /** With a blank line on each side, where there is none yet. */
  insertApart(at: number, blocks: readonly string[]): void {
    const gap = (neighbour: number): string[] => (this.line(neighbour).trim() === "" ? [] : [""]);
    this.insert(at, [...gap(at - 1), ...blocks, ...gap(at)]);
  }

  encode(): Buffer {
    const last = this.lines.length - 1;
    const text = this.lines.map((line, index) => line.text + (index < last ? (line.end ?? this.encoding.lineEnd) : ""));
    return encodeNote(text.join(""), { ...this.encoding, lineEnd: "\n" });
  }

  encodingNotices(bytes: Buffer): Problem[] {
    if (this.encoding.charset !== "windows-1252") return [];
    const message = "Windows-1252 cannot hold the new text, so the note is now in UTF-8.";
    return decodeNote(bytes).encoding.charset === "utf-8" && !isAscii(bytes)
      ? [{ code: "encoding-changed", message }]
      : [];
  }
}
