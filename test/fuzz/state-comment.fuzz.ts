import assert from "node:assert/strict";
import fc from "fast-check";
import { isRepoPath } from "../../src/core/base/files/paths";
import { readNote } from "../../src/core/notes/read/read";
import { renderStateComment, splitStateComment } from "../../src/core/notes/state-comment";
import { HEAD, LATER } from "../core/writing/drafts";
import { NOTE_PIECES } from "./note-pieces";

const NOTE = "# Cart\n\n## Next step\n1. Round once\n\n";

const fingerprints = [{ path: "src/a.ts", recorded: LATER, base: HEAD, line: 3, landmark: "x" }];
const place = { line: 1, column: 2 };
const STATE = {
  fingerprints,
  editors: {
    layout: { orientation: 0, groups: [{ size: 0.5 }, { groups: [{}] }] },
    groups: [{ tabs: [{ path: "src/a.ts", selections: [{ anchor: place, active: place }] }], activeTab: 0 }],
    activeGroup: 0,
    breakpoints: [{ path: "src/a.ts", line: 4, enabled: true }],
    terminals: [{ name: "dev", folder: "src" }],
  },
  snapshot: "0a1b2c3d",
  savedAt: 1778643753123,
  automatic: {
    trigger: "timer",
    carried: { from: "a", writtenAt: 1, expiresAt: null, baseCommit: HEAD, fingerprints },
  },
};

const hostile = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    "../x",
    "/etc/passwd",
    ".git/config",
    "a/.GIT/x",
    "--upload-pack=x",
    "refs/heads/x",
    "-->",
    -1,
    1e308,
    0.5,
  ),
);

/** The value with one of its descendants replaced, chosen by the route. */
function replaced(value, [step, ...route]: number[], replacement) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length];
  return Object.assign(structuredClone(value), { [key]: replaced(value[key], route, replacement) });
}

function assertSafe(state) {
  JSON.stringify(state, (key, value) => {
    if (key === "path" || (key === "folder" && value !== "")) assert.ok(isRepoPath(value));
    if (["recorded", "base", "baseCommit", "snapshot"].includes(key))
      assert.match(value ?? "00", /^(?:[0-9a-f]+|edited)$/);
    if (["line", "column", "activeGroup"].includes(key)) assert.ok(Number.isInteger(value) && value >= 0);
    return value;
  });
}

export default {
  "a wrong value is dropped with a problem, and what is kept is safe and is written back alike": fc.property(
    fc.array(fc.nat(20), { minLength: 1, maxLength: 8, size: "max" }),
    hostile,
    (route, value) => {
      const json = JSON.stringify({ version: 1, ...replaced(STATE, route, value) }).replaceAll(">", "\\u003e");
      const { body, state, problem } = splitStateComment(`${NOTE}<!-- checkpoint-state ${json} -->\n`);
      assert.equal(body, NOTE);
      assertSafe(state);
      assert.equal(problem === null, Object.keys(state).length === Object.keys(STATE).length);
      assert.equal(JSON.stringify(splitStateComment(renderStateComment(state)).state), JSON.stringify(state));
    },
  ),

  "a damaged comment costs no word of the note": fc.property(
    fc.nat(1000),
    fc.nat(1000),
    fc.constantFrom("", ...NOTE_PIECES.filter((piece) => piece !== "\0")),
    (start, cut, added) => {
      const comment = renderStateComment(STATE);
      const at = "<!-- checkpoint-state".length + (start % comment.length);
      const note = readNote(Buffer.from(NOTE + comment.slice(0, at) + added + comment.slice(at + cut)), "a.md");
      assert.ok(note.body.startsWith(NOTE));
      assert.match(note.words.next[0], /^Round once/);
      assert.ok(note.state !== null || note.problems.length > 0);
      assertSafe(note.state);
    },
  ),
};
