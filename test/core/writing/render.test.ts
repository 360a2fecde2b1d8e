import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { KnownPaths, resolveMentions } from "../../../src/core/notes/mentions";
import { NO_WORDS, NOTE_SIZE_LIMIT, type NoteDraft } from "../../../src/core/notes/model";
import { readNote } from "../../../src/core/notes/read/read";
import { Cleaner } from "../../../src/core/notes/write/clean";
import { scaffoldSnippet } from "../../../src/core/notes/write/prompts";
import { renderNote } from "../../../src/core/notes/write/render";
import { NOTE_FORMATS, type NoteFormat } from "../../../src/core/project/settings";
import { draft, HEAD, LATER, observations, PATHS, WORDS } from "./drafts";
import { brokenRules, parseHandoff } from "./handoff-rules";
import { hostileText, hostileWords } from "./hostile";
import { SECRETS } from "./secrets";

function write(format: NoteFormat, changes: Partial<NoteDraft> = {}, scaffold = false) {
  const rendered = renderNote(format, draft(changes), { scaffold });
  const note = readNote(Buffer.from(rendered.text), PATHS[format]);
  if (!note) throw new Error(`This was not read as a note:\n${rendered.text}`);
  return { ...rendered, note };
}

const composed = <T>(value: T): T => JSON.parse(JSON.stringify(value).normalize());

describe.each(NOTE_FORMATS)("a note in the %s format", (format) => {
  test("reads back with all that it was given", () => {
    const { note, notices } = write(format, { words: WORDS });
    expect(note).toMatchObject({
      format,
      title: "Chat routing",
      author: "codex",
      branch: "feat/routing",
      commits: [HEAD],
      expiresAt: { iso: "2026-06-12T11:42:33+08:00" },
      words: WORDS,
      state: draft().state,
      problems: [],
    });
    expect(note.createdAt?.iso).toBe(format === "private" ? "2026-05-13T11:42:00" : "2026-05-13T11:42:33+08:00");
    const listed = note.mentions.filter((mention) => mention.listed);
    expect(listed).toContainEqual(expect.objectContaining({ text: "src/router.ts", line: 42 }));
    expect(listed).toContainEqual(expect.objectContaining({ text: "docs/routing rules.md", uncommitted: false }));
    expect(listed).toContainEqual(expect.objectContaining({ text: "src/router.ts", uncommitted: true }));
    expect(notices).toEqual([]);
  });

  test("with no typing tells where the work stands, and claims nothing", () => {
    const { note } = write(format);
    expect(note.words).toEqual(NO_WORDS);
    for (const fact of ["feat/routing", "Look up a chat's region", "src/router.ts:42", "2 editors were open."]) {
      expect(note.body).toContain(fact);
    }
  });

  test.each([true, false])(
    "with no branch, commit, file or author names none (in a repository: %s)",
    (inRepository) => {
      const none = { branch: null, baseCommit: null, files: [], changes: [], recentCommits: [], remarks: [] };
      const { note } = write(format, {
        author: null,
        expiresAt: "never",
        observed: observations({ ...none, inRepository }),
      });
      expect(note).toMatchObject({ branch: null, commits: [], author: null, expiresAt: "never", words: NO_WORDS });
    },
  );

  test.each(["fix/TODO-list", "sk-142-fix-the-login-page-again", "修复/登录", "fix#12"])(
    "keeps the branch %s",
    (branch) => {
      expect(write(format, { observed: observations({ branch }) }).note).toMatchObject({ branch, commits: [HEAD] });
    },
  );

  test("reads back any text as it was typed, and no text changes its facts", () => {
    fc.assert(
      fc.property(hostileText, hostileWords, hostileText, (title, words, subject) => {
        const observed = observations({ recentCommits: [{ id: HEAD, subject }], remarks: [subject] });
        const { note, text } = write(format, { title, words, observed });
        const cleaner = new Cleaner();
        expect(note.words).toEqual(composed(cleaner.words(words)));
        expect(note.title).toBe(composed(cleaner.line(title, "")) || "Checkpoint");
        expect(note).toMatchObject({
          format,
          branch: "feat/routing",
          author: "codex",
          state: draft().state,
          problems: [],
        });
        expect([note.commits[0], note.createdAt?.iso.slice(0, 16)]).toEqual([HEAD, "2026-05-13T11:42"]);
        expect(note.expiresAt).toEqual(draft().expiresAt);
        expect(text).not.toMatch(/(?![\n\t])\p{Cc}/u);
        if (format === "agent-handoff") expect(brokenRules(text)).toEqual([]);
      }),
      { seed: 5, numRuns: 200 },
    );
  });

  test.each(SECRETS)("holds no $name, wherever it came from", ({ text: credential, secret }) => {
    const said = `use ${credential} for it`;
    const breakpoints = [{ path: "src/router.ts", line: 1, enabled: true, condition: said, logMessage: said }];
    const editors = { layout: null, groups: [], activeGroup: 0, breakpoints, terminals: [{ name: said, folder: "" }] };
    const { text, notices, note } = write(format, {
      title: said,
      author: said,
      words: { ...WORDS, goal: said, next: [said], avoid: [said] },
      observed: observations({ recentCommits: [{ id: HEAD, subject: said }], remarks: [said] }),
      state: { editors },
    });
    expect(text).not.toContain(secret);
    expect(notices).toEqual([{ code: "redacted", message: expect.stringMatching(/in the title.*\[REDACTED\]/) }]);
    expect(note.state?.editors?.breakpoints[0]?.enabled).toBe(false);
    if (format === "agent-handoff") expect(brokenRules(text)).toEqual([]);
  });

  test("stays within the size limit whatever was observed, and says what it cut", () => {
    const files = Array.from({ length: 8000 }, (_, index) => ({
      path: `${"深/".repeat(9)}${index}.ts`,
      line: 1,
      code: "??",
    }));
    const { text, notices, note } = write(format, {
      words: WORDS,
      observed: observations({ files, changes: files, remarks: Array(500).fill("error ".repeat(500)) }),
      state: { fingerprints: files.map(({ path }) => ({ path, recorded: LATER, base: null })) },
    });
    expect(Buffer.byteLength(text)).toBeLessThan(NOTE_SIZE_LIMIT);
    expect(note.words).toEqual(WORDS);
    expect(note.body).toMatch(/7[89]\d0 more/);
    expect((note.state?.fingerprints?.length ?? 0) + (note.state?.omittedFiles ?? 0)).toBe(8000);
    expect(notices[0]?.message).toContain(`${note.state?.omittedFiles} files in play`);
  });

  test("refuses typed text that cannot fit", () => {
    const words = { ...NO_WORDS, context: "output ".repeat(160_000) };
    expect(() => write(format, { words })).toThrow(expect.objectContaining({ code: "note-too-large" }));
  });

  test("as a scaffold asks only for what is missing, with a tab stop on each", () => {
    const words = { ...NO_WORDS, state: "costs $5 {or} C:\\more, TODO: the first thing to do on coming back" };
    const { text, note } = write(format, { words }, true);
    expect(note.words).toEqual(words);
    const snippet = scaffoldSnippet(text);
    expect(snippet.match(/(?<=\$\{)\d(?=:TODO: )/g)).toEqual(["1", "2", "3", "4", "5"]);
    expect(snippet.replace(/\$\{\d:(TODO[^}]*)\}|\\(.)/g, "$1$2")).toBe(text);
  });
});

describe("agent-handoff/v1", () => {
  test("keeps the meaning of prose that its own check would refuse", () => {
    const next = ["refresh the token: it expires hourly", "remove the TODO in src/router.ts"];
    const { text, note, notices } = write("agent-handoff", { title: next[0], words: { ...NO_WORDS, next } });
    expect([note.title, note.words.next, notices, brokenRules(text)]).toEqual([next[0], next, [], []]);
    expect(note.body).toContain(next[0]);
  });

  test("passes with paths and a branch that look like a placeholder, a section or a credential", () => {
    const branch = "sk-142-fix-the-login-page-again";
    const files = ["TODO.md", "a\n## Next Step", "token", "`odd`.ts"].map((path) => ({ path, line: 3, code: " M" }));
    const { text, note } = write("agent-handoff", { observed: observations({ branch, files, changes: files }) });
    expect([brokenRules(text), note.branch]).toEqual([[], branch]);
    expect(resolveMentions(note.mentions, new KnownPaths(["TODO.md"]), "")[0]).toMatchObject({
      path: "TODO.md",
      line: 3,
    });
  });

  test.each([
    ["Chat routing, part 2 (it's late)", "Chat routing, part 2 (it's late)"],
    ["fix: login #12 [wip]", '"fix: login #12 [wip]"'],
    ["[wip] login", '"[wip] login"'],
    ["2026", '"2026"'],
  ])("quotes the title %s only where YAML needs it", (title, written) => {
    expect(parseHandoff(write("agent-handoff", { title }).text).fields.title).toBe(written);
  });

  test("has its rules checked by a test that can fail", () => {
    const { text } = write("agent-handoff", {}, true);
    const broken = text.replace("## Resume Recipe", "## Recipe").replace("Observed:", "secret:");
    expect(brokenRules(broken)).toEqual(["nine sections and no other", "no placeholder", "no credential"]);
  });
});

test("the private format warns past 40 lines", () => {
  const withSteps = (steps: number) => write("private", { words: { ...NO_WORDS, next: Array(steps).fill("Step") } });
  const room = 41 - withSteps(1).note.body.trimEnd().split("\n").length;
  expect(withSteps(room).notices).toEqual([]);
  expect(withSteps(room + 1).notices).toMatchObject([
    { code: "too-long", message: expect.stringContaining("41 lines") },
  ]);
});
