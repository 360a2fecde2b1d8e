import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeNote, encodeNote } from "../../../src/core/notes/encoding";
import { NO_WORDS, type Revision } from "../../../src/core/notes/model";
import { splitStateComment } from "../../../src/core/notes/state-comment";
import { Cleaner } from "../../../src/core/notes/write/clean";
import { textsOf } from "../../../src/core/notes/write/lay-out";
import { renderNote } from "../../../src/core/notes/write/render";
import { reviseNote } from "../../../src/core/notes/write/revise";
import { NOTE_FORMATS } from "../../../src/core/project/settings";
import { COMMIT, read, SAMPLES } from "../notes/reading";
import { draft, HEAD, LATER, moment, observations, PATHS, WORDS } from "./drafts";
import { brokenRules } from "./handoff-rules";
import { hostileText, hostileWords } from "./hostile";
import { RANDOM } from "./secrets";

const NOW = moment("2026-06-01T10:00:05+08:00");
const MOVED_ON = observations({
  branch: "feat/regions",
  baseCommit: LATER,
  files: [{ path: "src/regions.ts", line: null, code: "??" }],
  changes: [{ path: "src/regions.ts", code: "??" }],
  recentCommits: [{ id: LATER, subject: "Add the fallback" }],
  remarks: ["1 editor was open."],
});
const UPDATE: Revision = { createdAt: NOW, observed: MOVED_ON, markChecks: { commit: HEAD } };

const revised = (text: string, revision: Revision, path = "HANDOFF.md") =>
  reviseNote(Buffer.from(text), path, revision).bytes.toString();
const bodyOf = (text: string) => splitStateComment(text).body;
const linesLost = (before: string, after: string) =>
  before.split("\n").filter((line) => !after.split("\n").includes(line));

describe.each(NOTE_FORMATS)("our note in the %s format", (format) => {
  const path = PATHS[format];
  const written = (changes = {}, scaffold = false) => renderNote(format, draft(changes), { scaffold }).text;
  const full = written({ words: WORDS });

  test("is untouched by a revision that changes nothing", () => {
    const { title, createdAt, expiresAt, observed, state } = draft();
    expect(revised(full, {}, path)).toBe(full);
    expect(revised(full, { title, createdAt, expiresAt, observed, state, author: "codex", words: WORDS }, path)).toBe(
      full,
    );
  });

  test("comes to say what a new save would", () => {
    const changes = { title: "Regions: part 2", author: "ann", createdAt: NOW, observed: MOVED_ON, words: WORDS };
    const expected = written({ ...changes, expiresAt: "never" });
    const actual = revised(written({ author: null }), { ...changes, expiresAt: "never" }, path);
    const sorted = (text: string) => text.split("\n").filter(Boolean).sort();
    expect(sorted(actual)).toEqual(sorted(expected));
    expect(read(actual, path).words).toEqual(WORDS);
  });

  test("keeps replaced words as earlier ones, and lets lists grow", () => {
    const words = { goal: "Route by load", next: ["Measure"], decisions: [WORDS.decisions[0], "No retries"] };
    const note = read(revised(full, { words }, path), path);
    expect(note.words).toEqual({ ...WORDS, ...words });
    expect(note.body).toContain(`- Earlier goal: ${WORDS.goal}`);
    for (const step of WORDS.next) expect(note.body).toContain(`- Earlier next step: ${step}`);
  });

  test("has no next step once the last is done", () => {
    const text = revised(full, { words: { next: [] } }, path);
    expect(read(text, path).words).toEqual({ ...WORDS, next: [] });
    expect(text).toMatch(/## Next.*\n- None recorded\./);
  });

  test("never renews an old check", () => {
    const once = revised(full, { ...UPDATE, words: { verified: WORDS.verified } }, path);
    const twice = revised(once, { markChecks: { commit: LATER }, words: { verified: ["Lint passes"] } }, path);
    expect(read(revised(twice, { markChecks: { commit: null } }, path), path).words).toEqual({
      ...WORDS,
      verified: [
        `${WORDS.verified[0]} (checked at 5be10c4)`,
        `${WORDS.verified[0]} (checked at 7d41e0b)`,
        "Lint passes (checked earlier)",
      ],
    });
  });

  test("keeps what somebody typed among the generated lines, and below the state comment", () => {
    const edited = `${full}\nA late thought\n`
      .replace(/^.*src\/router\.ts:42.*/m, "$& half done")
      .replace(/^- Observed: 2 editors.*/m, "$&\n- Observed: a 500 on the second try");
    const after = revised(edited, UPDATE, path);
    for (const typed of [" half done", "a 500 on the second try", "A late thought"]) expect(after).toContain(typed);
    expect(after).not.toContain("2 editors");
    expect(read(after, path)).toMatchObject({ branch: "feat/regions", commits: [LATER], state: draft().state });
  });

  test("keeps a fence, or a nested item, that somebody put under a generated line", () => {
    for (const typed of ["```text\nlog\n```", "  - one was a scratch file"]) {
      const edited = full.replace(/^- Observed: 2 editors.*/m, `$&\n${typed}`);
      expect(revised(edited, UPDATE, path)).toContain(`\n${typed}\n`);
    }
  });

  test("has its generated lines replaced after a formatter has been over it", () => {
    const formatted = full
      .replace(/^(#+ .*)\n(?!\n)/gm, "$1\n\n")
      .replace(/^- /gm, "* ")
      .replaceAll(" | ", "   | ");
    const after = bodyOf(revised(formatted, UPDATE, path));
    expect(after).not.toMatch(/router\.ts|2 editors|feat\/routing/);
    expect(after).toContain("src/regions.ts");
  });

  test("can move to another branch and be updated there", () => {
    const moved = revised(full, { branch: "fork-1" }, path);
    expect(read(moved, path)).toMatchObject({ branch: "fork-1", commits: [HEAD] });
    expect(bodyOf(revised(moved, UPDATE, path))).toBe(bodyOf(revised(full, UPDATE, path)));
  });

  test("as a scaffold loses each placeholder that gets its words", () => {
    const after = revised(written({}, true), { words: WORDS }, path);
    expect([read(after, path).words, after.includes("TODO")]).toEqual([WORDS, false]);
  });

  test("takes any text, and keeps any that it had", () => {
    fc.assert(
      fc.property(hostileWords, hostileWords, hostileText, (first, second, title) => {
        const text = revised(
          written({ words: first }),
          { createdAt: NOW, observed: MOVED_ON, words: second, title },
          path,
        );
        const note = read(text, path);
        const [before, given] = [first, second].map((words) =>
          JSON.parse(JSON.stringify(new Cleaner().words(words)).normalize()),
        );
        const grown = ["verified", "notVerified", "decisions", "open", "avoid"].map((field) => [
          field,
          [...before[field], ...new Set(given[field].filter((each) => !before[field].includes(each)))],
        ]);
        expect(note.words).toEqual({ ...given, ...Object.fromEntries(grown) });
        const squeezed = (each: string) => each.normalize().replace(/[\s\\]/g, "");
        for (const old of Object.keys(NO_WORDS).flatMap((field) => textsOf(before, field))) {
          expect(squeezed(note.body)).toContain(squeezed(old));
        }
        expect(note).toMatchObject({ format, branch: "feat/regions", commits: [LATER], problems: [] });
        expect(note.title).toBe(new Cleaner().line(title, "").normalize() || "Chat routing");
        if (format === "agent-handoff") expect(brokenRules(text)).toEqual([]);
      }),
      { seed: 6, numRuns: 60 },
    );
  });
});

describe.each(SAMPLES.filter(({ listed }) => listed))("another tool's note: $sample", ({ text, at }) => {
  const before = read(text, at);
  const state = { fingerprints: [] };

  test("an update changes only lines about its date, branch, commit and checks", () => {
    const after = revised(text, { ...UPDATE, state }, at);
    const note = read(after, at);
    expect(note).toMatchObject({ branch: before.branch && "feat/regions", state, problems: [] });
    expect(note.createdAt?.iso).toMatch(/^2026-06-01T10:00/);
    expect(LATER.startsWith(note.commits[0] ?? "-")).toBe(true);
    expect({ ...note.words, verified: [] }).toEqual({ ...before.words, verified: [] });
    expect(note.words.verified).toEqual(before.words.verified.map((check) => `${check} (checked at 5be10c4)`));
    const owned = ["2026", COMMIT.slice(0, 7), HEAD.slice(0, 7), before.branch, ...before.words.verified];
    expect(linesLost(text, after).filter((line) => !owned.some((each) => each && line.includes(each)))).toEqual([]);
  });

  test("new words are read, and no old word is lost", () => {
    const words = {
      goal: "Ship it",
      state: "Half done",
      context: "No new tools",
      next: ["First\n\nin full", "Second"],
    };
    const after = revised(text, { words: { ...words, decisions: ["Keep it small"], notVerified: ["Load"] } }, at);
    const note = read(after, at);
    expect(note.words).toMatchObject({ ...words, state: expect.stringContaining(words.state) });
    expect(note.words.decisions).toEqual(expect.arrayContaining([...before.words.decisions, "Keep it small"]));
    expect(note.words.notVerified).toEqual(expect.arrayContaining([...before.words.notVerified, "Load"]));
    const said = Object.keys(NO_WORDS).flatMap((field) => textsOf(before.words, field));
    for (const word of said.join(" ").split(/\s+/)) expect(note.body).toContain(word);
    expect([note.branch, note.commits, note.createdAt]).toEqual([before.branch, before.commits, before.createdAt]);
  });

  test("a rename changes nothing else that it says", () => {
    const note = read(revised(text, { title: "A new name: #2" }, at), at);
    const { words, branch, commits, createdAt } = before;
    expect(note).toMatchObject({ title: "A new name: #2", words, branch, commits, createdAt });
  });

  test("a pin only adds the state comment", () => {
    expect(revised(text, { state: { pinned: true } }, at)).toBe(
      `${text}\n<!-- checkpoint-state {"version":1,"pinned":true} -->\n`,
    );
  });
});

test("no word of a free-form note is lost, however it is laid out", () => {
  const line = fc.constantFrom(
    ...[
      "",
      "",
      "@ @",
      "  @",
      "- @",
      "  - @",
      "1. @",
      "- [x] @",
      "- [ ] @",
      "> @",
      "<!-- @ -->",
      "---",
      "```",
      "| @ | @ |",
    ],
    ...["# @", "## Goal", "## Next steps", "## Next: @", "## Current state", "## Notes", "## Verified", "### @"],
    ...["Goal: @", "Next step (@): @", "**Next:** @ | **Branch:** main", "Next steps:", "- Next: @", "| Next | @ |"],
    ...["<next_action>", "</next_action>", "<goal>@</goal>", "next_step: >", "Commit: 5be10c4 @", "## 2026-01-08 @"],
  );
  const words = { goal: "Ship", state: "Half", context: "Few\ntools", next: ["One"], verified: ["Lint"] };
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 12 }), (lines) => {
      let count = 0;
      const text = `${lines.join("\n").replaceAll("@", () => `word${count++}x`)}\n`;
      const after = revised(text, { ...UPDATE, words, state: { pinned: true } });
      for (const word of [...(text.match(/word\d+x/g) ?? []), "Ship", "Half", "tools", "One", "Lint"]) {
        expect(after).toContain(word);
      }
      expect(read(after).state).toEqual({ pinned: true });
    }),
    { seed: 7, numRuns: 300 },
  );
});

describe("the file stays as it was saved", () => {
  const text = "# Café\n\nBranch: main\n\n## Next step\n- Réparer\n";

  test.each([
    { charset: "utf-8", byteOrderMark: true, lineEnd: "\r\n" },
    { charset: "utf-8", byteOrderMark: false, lineEnd: "\r" },
    { charset: "utf-16le", byteOrderMark: true, lineEnd: "\r\n" },
    { charset: "utf-16be", byteOrderMark: true, lineEnd: "\n" },
    { charset: "windows-1252", byteOrderMark: false, lineEnd: "\r\n" },
  ] as const)("in $charset with $lineEnd", (encoding) => {
    const revision = { ...UPDATE, words: { next: ["Déployer"] }, state: { continues: "日本" } };
    const { bytes, notices } = reviseNote(encodeNote(text, encoding), "HANDOFF.md", revision);
    expect([bytes, notices]).toEqual([encodeNote(revised(text, revision), encoding), []]);
  });

  test("with mixed line ends", () => {
    expect(revised("# Old\r\n\nBranch: main\r\nNext: go\n", { title: "New" })).toBe(
      "# New\r\n\nBranch: main\r\nNext: go\n",
    );
  });

  test("unless Windows-1252 cannot hold the new text, which is then said", () => {
    const { bytes, notices } = reviseNote(Buffer.from(text, "latin1"), "HANDOFF.md", { title: "日本" });
    expect([decodeNote(bytes).text, notices[0]?.code]).toEqual([text.replace("Café", "日本"), "encoding-changed"]);
  });

  test("and is refused where a rewrite would lose bytes", () => {
    const cutShort = Buffer.from(`${text}日本`).subarray(0, -1);
    expect(() => reviseNote(cutShort, "HANDOFF.md", { title: "New" })).toThrow(/left alone/);
  });

  test("inside the fence that wraps it", () => {
    const after = revised(`\`\`\`markdown\n${text}\`\`\`\n`, { words: { goal: "Ship" }, state: { pinned: true } });
    expect(after).toMatch(/- Ship\n+```\n\n<!-- checkpoint-state/);
    expect(read(after)).toMatchObject({ title: "Café", words: { goal: "Ship" }, state: { pinned: true } });
  });
});

test("a check is marked inside its table cell, quotes or tag, and before its code", () => {
  const marked = (text: string) => revised(text, { markChecks: { commit: null } });
  expect(marked("## Verified\n| Check | Result |\n|-|-|\n| lint | ok |\n")).toContain("| ok (checked earlier) |");
  expect(marked('---\nverified: "lint"\n---\n')).toContain('"lint (checked earlier)"');
  expect(marked("<verified>lint</verified>\n")).toContain("lint (checked earlier)</verified>");
  expect(marked("## Verified\n- ran\n  ```\n  lint\n  ```\n")).toContain("- ran (checked earlier)\n  ```\n");
});

test("what described the old commit does not come to describe the new one", () => {
  const once = revised(`Last commit: \`${HEAD.slice(0, 7)}\` fix the cart\n`, { observed: MOVED_ON });
  expect(once).toBe("Last commit: `7d41e0b` (earlier: `5be10c4` fix the cart)\n");
  expect(revised(once, { observed: observations({ baseCommit: COMMIT }) })).toBe(once.replace("7d41e0b", "4be81c0"));
});

test("a credential in new words is redacted, and one in old words is left to its owner", () => {
  const line = `Next: use ${["ghp", RANDOM].join("_")}\n`;
  const { bytes, notices } = reviseNote(Buffer.from(line), "HANDOFF.md", { words: { open: [`token=${RANDOM}`] } });
  expect(bytes.toString()).toBe(`${line}\n## Open questions\n- token=[REDACTED]\n`);
  expect(notices).toMatchObject([{ code: "redacted" }]);
});

test("a newer version's state comment is left as it is, and a damaged one is replaced", () => {
  const newer = '# Old\n\n<!-- checkpoint-state {"version":2,"x":1} -->\n';
  const { bytes, notices } = reviseNote(Buffer.from(newer), "HANDOFF.md", { title: "New", state: { pinned: true } });
  expect([bytes.toString(), notices[0]?.code]).toEqual([newer.replace("Old", "New"), "state-newer"]);
  expect(revised(newer.replace("2,", "\n,"), { state: {} })).toBe('# Old\n\n<!-- checkpoint-state {"version":1} -->\n');
});

test.each([
  "# Cart\n\nStopped on 5 March 2026, on branch `fix/race` at commit `1a2b3c4`. The next step is to lock the row.\n",
  "# Cart (fix/race)\n\n- 2026-03-01: read it. Next: test.\n- 2026-03-05: tested it. Next: lock the row.\n",
])("an update adds labels, and rewords no sentence or title, in %j", (text) => {
  const after = revised(text, { ...UPDATE, words: { next: ["Ship"] } });
  expect(linesLost(text, after)).toEqual([]);
  const note = read(after);
  expect([note.branch, note.commits[0], note.words.next]).toEqual(["feat/regions", LATER, ["Ship"]]);
  expect(note.createdAt?.instant).toBe(NOW.instant);
});

test("a new step does not land under the subheading of a finished one", () => {
  const text = "# Cart\n## Next steps\n### 1. ~~Read~~ (done)\n### 2. Lock the row\nWith a timeout.\n";
  expect(read(revised(text, { words: { next: ["Ship"] } })).words.next).toEqual(["Ship"]);
});
