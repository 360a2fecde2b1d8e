import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reviseNote } from "../../../src/core/notes/write/revise";
import { NOTE_FORMATS } from "../../../src/core/project/settings";
import { read } from "../notes/reading";
import { HEAD, LATER, observations, PATHS, WORDS } from "./drafts";

// People keep notes for longer than a release lasts. These fixtures are never regenerated; a new form gets new ones.
describe.each(NOTE_FORMATS)("a note that version 0.1 wrote in the %s format", (format) => {
  const bytes = readFileSync(join(__dirname, `../../fixtures/written/${format}.md`));

  test("opens whole", () => {
    const note = read(bytes, PATHS[format]);
    const cursor = { line: 41, column: 2 };
    const router = {
      path: "src/router.ts",
      pinned: true,
      selections: [{ anchor: cursor, active: cursor }],
      topLine: 30,
    };
    expect(note).toMatchObject({
      format,
      title: "Chat routing",
      author: "codex",
      branch: "feat/routing",
      problems: [],
    });
    expect([note.commits, note.createdAt?.iso.slice(0, 16)]).toEqual([[HEAD], "2026-05-13T11:42"]);
    expect(note.expiresAt).toMatchObject({ iso: "2026-06-12T11:42:33+08:00" });
    expect(note.words).toEqual({
      ...WORDS,
      open: [...WORDS.open, "Is the TODO about the token: it expires still true?"],
    });
    expect(note.state).toEqual({
      fingerprints: [{ path: "src/router.ts", recorded: LATER, base: HEAD, line: 42 }],
      editors: {
        layout: { orientation: 0, groups: [{}] },
        groups: [{ tabs: [router, { path: "docs/routing rules.md" }], activeTab: 0 }],
        activeGroup: 0,
        breakpoints: [{ path: "src/router.ts", line: 41, enabled: true, condition: "retries > 2" }],
        terminals: [{ name: "tests", folder: "" }],
      },
      snapshot: "0a1b2c3d",
      continues: "20260512-170210-chat-routing",
      savedAt: 1778643753123,
    });
  });

  test("has its generated lines replaced by an update", () => {
    const observed = observations({ files: [], changes: [], remarks: [] });
    expect(read(reviseNote(bytes, PATHS[format], { observed }).bytes, PATHS[format]).body).not.toMatch(
      /router|editors/,
    );
  });
});
