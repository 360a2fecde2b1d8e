import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import fc from "fast-check";
import { decodeNote, encodeNote } from "../../src/core/notes/encoding";
import { KnownPaths, resolveMentions } from "../../src/core/notes/mentions";
import { analyseNote } from "../../src/core/notes/read/analyse";
import { readNote, skimNote } from "../../src/core/notes/read/read";
import { renderNote } from "../../src/core/notes/write/render";
import { SAMPLES, SHOP_FILES } from "../core/notes/reading";
import { draft, PATHS, WORDS } from "../core/writing/drafts";
import { NOTE_PIECES } from "./note-pieces";

const known = new KnownPaths(SHOP_FILES);
const ours = Object.keys(PATHS).map((format) => renderNote(format, draft({ words: WORDS })).text);

const soup = (maxLength: number) =>
  fc.array(fc.constantFrom(...NOTE_PIECES), { maxLength, size: "max" }).map((pieces) => pieces.join(""));

const damaged = fc
  .tuple(
    fc.oneof(fc.constantFrom(...SAMPLES.map(({ text }) => text)), fc.constantFrom(...ours)),
    fc.array(fc.tuple(fc.nat(2000), fc.nat(30), soup(4)), { maxLength: 6 }),
  )
  .map(([note, edits]) =>
    edits.reduce((text, [place, cut, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + cut);
    }, note),
  );

const texts = fc.oneof(soup(80), damaged);
const files = fc.oneof(
  { arbitrary: texts.map((text) => Buffer.from(text)), weight: 8 },
  { arbitrary: texts.map((text) => Buffer.from(text, "utf16le")), weight: 1 },
  { arbitrary: fc.uint8Array({ maxLength: 300 }), weight: 1 },
);
const paths = fc.constantFrom("HANDOFF.md", ...Object.values(PATHS));

export default {
  "any bytes are read, skimmed alike, and yield nothing that git could take for an option": fc.property(
    files,
    paths,
    (bytes, path) => {
      const note = readNote(bytes, path);
      const head = skimNote(isUtf8(bytes) ? Buffer.from(bytes).toString() : bytes);
      if (head) assert.deepEqual(head, note && { createdAt: note.createdAt, branch: note.branch });
      if (!note) return;
      assert.match(note.branch ?? "main", /^[^-\s][^\s]*$/);
      for (const id of note.commits) assert.match(id, /^[0-9a-f]{7,64}$/);
      assert.ok(Number.isFinite(note.createdAt?.instant ?? 0));
      for (const text of Object.values(note.words).flat()) assert.notEqual(text, "");
      for (const { path: named } of resolveMentions(note.mentions, known, path)) assert.ok(SHOP_FILES.includes(named));
    },
  ),

  "every place that the analysis names is in the note, and holds its value": fc.property(texts, (raw) => {
    const { text } = decodeNote(Buffer.from(raw));
    const lines = text.split("\n");
    const { outline, facts, passages } = analyseNote(text, "HANDOFF.md");
    for (const { line, end } of [...outline.parts, ...passages])
      assert.ok(line >= 0 && line < end && end <= lines.length);
    // A title that is also the heading of a section has no place, so that a new title leaves the heading alone.
    const title = facts.title?.at ? facts.title : null;
    for (const { at } of [title, facts.createdAt, facts.expiresAt, facts.author, facts.branch].flatMap(
      (fact) => fact ?? [],
    )) {
      assert.ok(at && at.column >= 0 && at.length > 0 && at.column + at.length <= lines[at.line].length);
    }
    const { at, value } = facts.commit ?? {};
    if (at) assert.equal(lines[at.line].slice(at.column, at.column + at.length).toLowerCase(), value);
  }),

  "a note reads the same below a blank line, which takes it off every fast path": fc.property(
    damaged,
    paths,
    (text, path) => {
      const meaningOf = (note) =>
        note && {
          ...note,
          body: null,
          problems: note.problems.map(({ code }) => code),
          sections: note.sections.map(({ text }) => text),
          mentions: note.mentions.map(({ text }) => text),
        };
      fc.pre(!/[\0\ufeff]/.test(text));
      assert.deepEqual(
        meaningOf(readNote(Buffer.from(text), path)),
        meaningOf(readNote(Buffer.from(`\n${text}`), path)),
      );
    },
  ),

  "text that was decoded without a problem is encoded to the same text": fc.property(files, (bytes) => {
    const { text, encoding, problems } = decodeNote(bytes);
    if (problems.length === 0) assert.equal(decodeNote(encodeNote(text, encoding)).text, text);
  }),
};
