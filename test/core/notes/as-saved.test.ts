import { isUtf8 } from "node:buffer";
import { describe, expect, test } from "vitest";
import { decodeNote, encodeNote } from "../../../src/core/notes/encoding";
import { NOTE_SIZE_LIMIT } from "../../../src/core/notes/model";
import { readNote, skimNote } from "../../../src/core/notes/read/read";
import { longNotes } from "./long-notes";
import { filesIn, read, SAMPLES, SHOP_FILES } from "./reading";

const LISTED = SAMPLES.filter(({ listed }) => listed);

const utf16 = (text: string) => Buffer.from(text, "utf16le");
const eachLine = (change) => (text: string) => text.split("\n").map(change).join("\n");

/** Each gives the text as some editor, tool or person saves it. */
const VARIANTS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "CRLF converted twice": (text) => text.replaceAll("\n", "\r\r\n"),
  "mixed line ends": eachLine((line, index) => (index % 2 ? `${line}\r` : line)),
  "a byte order mark": (text) => `\ufeff${text}`,
  "UTF-16": (text) => utf16(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "UTF-16, big-endian": (text) => utf16(`\ufeff${text}`).swap16(),
  "UTF-16 with no mark": utf16,
  "decomposed accents": (text) => text.normalize("NFD"),
  "blank lines around it": (text) => `\n \n${text}\n  \n\n`,
  "no last line end": (text) => text.trimEnd(),
  "trailing spaces": eachLine((line) => `${line}  `),
  "tabs after markers and labels": (text) => text.replace(/^(#+|-|\d\.|[\w*]+:\**) /gm, "$1\t"),
  "no-break spaces": eachLine((line) => (/^[#-]/.test(line) ? line.replaceAll(" ", "\u00a0") : line)),
  "colour codes": eachLine((line) => (/^(?:#+|-|\d\.) /.test(line) ? `\u001b[32m${line}\u001b[0m` : line)),
  "headings and labels in capitals": (text) =>
    text.replace(/^(?:##+ .*|[-* ]*[a-z_ ]+(?=\**: ))/gim, (name) => name.toUpperCase()),
  "other bullets and blank lines under headings": (text) => text.replace(/^- /gm, "* ").replace(/^##.*\n/gm, "$&\n"),
  "a fence around it": (text) => `\`\`\`\`\`markdown\n${text}\`\`\`\`\`\n`,
  "a fence and a chat's remarks around it": (text) => `Here it is:\n\n\`\`\`md\n${text}\`\`\`\n\nAnything else?`,
  "a title above the front matter": (text) => text.replace(/^(---\n[\s\S]*?\n---\n+)(# .*\n)/, "$2\n$1"),
};

function meaningOf(content, path) {
  const { format, title, createdAt, expiresAt, author, branch, commits, words, problems } = read(content, path);
  const { next, open, decisions, verified, notVerified, avoid, goal } = words;
  const facts = { format, title, createdAt, expiresAt, author, branch, commits, problems };
  return {
    ...facts,
    goal,
    next,
    open,
    decisions,
    verified,
    notVerified,
    avoid,
    files: filesIn(content, SHOP_FILES, path),
  };
}

test.each(Object.entries(VARIANTS))("every sample reads the same with %s", (_, save) => {
  for (const { text, at, sample } of LISTED) {
    const loosely = (meaning) =>
      JSON.stringify(meaning, null, 1).replaceAll("* ", "- ").replaceAll("\\t", " ").toLowerCase();
    expect(loosely(meaningOf(save(text), at)), sample).toBe(loosely(meaningOf(text, at)));
    const { createdAt, branch } = read(text, at);
    const bytes = Buffer.from(save(text));
    expect([null, { createdAt, branch }], sample).toContainEqual(skimNote(isUtf8(bytes) ? bytes.toString() : bytes));
  }
});

test("bare YAML reads the same after Prettier has taken its keys into its lists", () => {
  const { text, at } = SAMPLES[6];
  const formatted = text
    .replace("files:\n", "files:\n\n")
    .replace(/^ {2}-/gm, "-")
    .replace(/^(done|next_step)/gm, "  $1");
  expect(meaningOf(formatted, at)).toEqual(meaningOf(text, at));
});

test("a fence around the note is left out of its body, whose lines keep their numbers", () => {
  expect(read("```markdown\n# Cart\nNext: go\n```\n").body).toBe("\n# Cart\nNext: go\n\n");
});

test("two code blocks at the note's ends are no fence around it", () => {
  expect(read("```\nBranch: quoted\n```\nBranch: real\n```\nnpm test\n```").branch).toBe("real");
});

describe("Windows-1252", () => {
  const bytes = Buffer.from("# \xdcbergabe \x96 5 \x80\r\n## N\xe4chste Schritte\r\n1. Pr\xfcfen\r\n", "latin1");

  test("is read", () => {
    expect(read(bytes)).toMatchObject({ title: "Übergabe – 5 €", words: { next: ["Prüfen"] }, problems: [] });
  });

  test("gives way to UTF-8 for a letter that it lacks", () => {
    expect(encodeNote("ü中\n", decodeNote(bytes).encoding)).toEqual(Buffer.from("ü中\r\n"));
  });

  test.each([bytes, Buffer.from("\ufeffé\r"), utf16("\ufeff中\n").swap16(), utf16("# a\r\n")])(
    "and the others are written back byte for byte: %#",
    (saved) => {
      const { text, encoding } = decodeNote(saved);
      expect(encodeNote(text, encoding)).toEqual(saved);
    },
  );
});

test.each([
  ["empty", Buffer.from(" \n"), []],
  ["binary", Buffer.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 0x1a, 10, 0, 0, 0, 13, 0x49, 1, 2]), []],
  ["binary", Buffer.alloc(100), []],
  ["damaged-text", Buffer.from("Next: go on with the cart\0\n\0\0\0\0"), ["go on with the cart"]],
  ["damaged-text", Buffer.from("Next: 去重\n其他").subarray(0, -1), [expect.stringContaining("去重")]],
  ["unknown-encoding", Buffer.from("Next: go\n\n\xc2\xe5\xf2\xea\xe0 \xe3\xee\xf2\xee\xe2\xe0", "latin1"), ["go"]],
])("a file that is %s is a note with that problem", (code, bytes, next) => {
  expect(read(bytes)).toMatchObject({ problems: [{ code }], words: { next } });
});

describe("the size limit", () => {
  const ofSize = (size: number) => Buffer.from("Next: go\n\n".padEnd(size, "word "));

  test("a note at the limit is read", () => {
    expect(read(ofSize(NOTE_SIZE_LIMIT))).toMatchObject({ words: { next: ["go"] }, problems: [] });
  });

  test("a note over it is listed unread, with the date in its name", () => {
    expect(read(ofSize(NOTE_SIZE_LIMIT + 1), "notes/2026-01-09.md")).toMatchObject({
      createdAt: { iso: "2026-01-09" },
      body: "",
      problems: [{ code: "too-large", message: expect.stringContaining("limit of 1 MB") }],
    });
  });

  test.each(longNotes(NOTE_SIZE_LIMIT / 4))("a long note of $shape keeps every word", ({ bytes }) => {
    const whole = Buffer.concat([Buffer.from("Date: 2026-01-09\n\n"), bytes]);
    expect(readNote(whole, "HANDOFF.md")?.body.length).toBe(whole.length);
  });
});
