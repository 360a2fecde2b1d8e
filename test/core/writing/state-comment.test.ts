import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isRepoPath } from "../../../src/core/base/files/paths";
import type { SavedState } from "../../../src/core/notes/model";
import { findStateComment, renderStateComment, splitStateComment } from "../../../src/core/notes/state-comment";
import { HEAD, LATER } from "./drafts";
import { looksLikeCredential } from "./handoff-rules";
import { SECRETS } from "./secrets";

const fingerprint = { path: "src/a.ts", recorded: LATER, base: null, line: 3, landmark: "ab12" };
const cursor = { line: 2, column: 4 };
const STATE: SavedState = {
  fingerprints: [fingerprint],
  omittedFiles: 2,
  editors: {
    layout: { orientation: 0, groups: [{ size: 0.5 }, { size: 0.5, groups: [{}, {}] }] },
    groups: [
      { tabs: [{ path: "src/a.ts", pinned: true, selections: [{ anchor: cursor, active: cursor }] }], activeTab: 0 },
    ],
    activeGroup: 0,
    breakpoints: [{ path: "src/a.ts", line: 1, enabled: true, condition: 'i-- > 0 && s === "\\"' }],
    terminals: [{ name: "build", folder: "" }],
  },
  snapshot: "0a1b2c3d",
  continues: "20260512-090000-chat-routing",
  savedAt: 1778643753123,
  pinned: true,
  session: "abc",
  automatic: {
    trigger: "timer",
    carried: { from: "x", writtenAt: 1, expiresAt: null, baseCommit: HEAD, fingerprints: [fingerprint] },
  },
};

const commentOf = (json: unknown) => `<!-- checkpoint-state ${JSON.stringify(json)} -->`;
const noteWith = (comment: string) => `# Note\n\n${comment}\n`;

test("every field reads back", () => {
  expect(splitStateComment(noteWith(renderStateComment(STATE)))).toEqual({
    body: "# Note\n\n",
    state: STATE,
    problem: null,
  });
});

test("any path reads back, and trips no other tool's check", () => {
  const piece = fc.oneof(
    fc.constantFrom("-->", "<!--", "--", "TODO", "token", "=", ":", "\\", '"', "\n", "\u2028", "/", "日本"),
    fc.constantFrom(...SECRETS.map(({ text }) => text)),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const paths = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(
      paths.filter((path) => isRepoPath(path)),
      (path) => {
        const state = { fingerprints: [{ ...fingerprint, path }] };
        const comment = renderStateComment(state);
        expect(splitStateComment(noteWith(comment)).state).toEqual(state);
        expect(comment.slice(4, -3)).toMatch(/^[ -~]+$/);
        expect(comment.slice(4, -3)).not.toMatch(/--|TODO/);
        expect(looksLikeCredential(comment)).toBe(false);
      },
    ),
    { seed: 2, numRuns: 1000 },
  );
});

test("it survives being indented over several lines, with CRLF", () => {
  const comment = `<!-- checkpoint-state\n${JSON.stringify({ version: 1, ...STATE }, null, 2)}\n-->`;
  expect(splitStateComment(noteWith(comment).replaceAll("\n", "\r\n")).state).toEqual(STATE);
});

test("text added below it is kept, on its own line numbers", () => {
  const { body, state } = splitStateComment(`${noteWith(renderStateComment(STATE))}\nOne more thing\n`);
  expect(state).toEqual(STATE);
  expect(body).toBe("# Note\n\n\n\nOne more thing\n");
});

test("a mention of it inside a line is only text", () => {
  const text = `See ${renderStateComment(STATE)} here\n`;
  expect(splitStateComment(text)).toEqual({ body: text, state: null, problem: null });
});

describe("damage costs only the comment", () => {
  test("wherever it is cut short", () => {
    const comment = renderStateComment(STATE);
    for (let length = "<!-- checkpoint-state".length; length < comment.length; length++) {
      const { body, state, problem } = splitStateComment(`${noteWith(comment.slice(0, length))}\nKept <!-- mine -->\n`);
      expect([state, problem?.code, problem?.line]).toEqual([null, "state-damaged", 3]);
      expect(body).toBe("# Note\n\n\n\nKept <!-- mine -->\n");
    }
  });

  const deep = Array.from({ length: 40 }).reduce((layout) => ({ groups: [layout] }), {});
  test.each([
    ["fingerprints", [fingerprint, { ...fingerprint, path: "../outside" }]],
    ["fingerprints", [{ ...fingerprint, path: ".git/config" }]],
    ["fingerprints", [{ ...fingerprint, base: "--output=x" }]],
    ["fingerprints", [{ ...fingerprint, line: 1e300 }]],
    ["editors", { ...STATE.editors, terminals: [{ name: "x", folder: "/etc" }] }],
    ["editors", { ...STATE.editors, layout: deep }],
    ["snapshot", "../heads/main"],
    ["savedAt", -1],
    ["pinned", "yes"],
    ["automatic", { trigger: "constructor" }],
  ])("and a bad value of %s only that field", (field, value) => {
    const { state, problem } = splitStateComment(noteWith(commentOf({ version: 1, ...STATE, [field]: value })));
    expect(state).toEqual({ ...STATE, [field]: undefined });
    expect(problem?.message).toContain(`"${field}"`);
  });

  test("and no JSON makes it throw", () => {
    fc.assert(
      fc.property(fc.constantFrom(...Object.keys(STATE)), fc.jsonValue(), (field, value) => {
        expect(splitStateComment(noteWith(commentOf({ version: 1, [field]: value }))).body).toContain("# Note");
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});

describe("a later release", () => {
  test("with a new version is named as the cause", () => {
    const { state, problem } = splitStateComment(noteWith(commentOf({ version: 2, fingerprints: {} })));
    expect([state, problem?.code]).toEqual([null, "state-newer"]);
  });

  test("keeps the fields that it added when we change another", () => {
    const added = {
      version: 1,
      mood: "calm",
      fingerprints: [{ ...fingerprint, mode: "x" }],
      automatic: { trigger: "new" },
    };
    const text = noteWith(commentOf(added));
    const revised = renderStateComment(
      { ...splitStateComment(text).state, pinned: true },
      { replaced: findStateComment(text) },
    );
    expect(findStateComment(noteWith(revised))?.json).toEqual({ ...added, pinned: true });
  });
});
