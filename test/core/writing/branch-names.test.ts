import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readNote, skimNote } from "../../../src/core/notes/read/read";
import { renderNote } from "../../../src/core/notes/write/render";
import { reviseNote } from "../../../src/core/notes/write/revise";
import { NOTE_FORMATS } from "../../../src/core/project/settings";
import { draft, HEAD, observations, PATHS } from "./drafts";

const PLAIN = ["main", "@kim/fix-login", "HEAD-1", "a#b", "1234567", "功能", "fix/größe", "v1.2+x", "TODO", "a=b"];
const ODD = ["none", "unknown", "n/a", "(detached)", "<x>", "{x}", "feature/(x)", "a`b`", '"q"', "'q'", "__x__", "_x_"];
const ODDER = ["a,", "a|b", "#1", "a\u3000b", "a\u00a0", "refs/heads/x", "xxx", "a<!--b", "a,commit=1234567", "🌿x"];
const MADE_UP = fc.sample(fc.string({ unit: fc.constantFrom(..."ab1@#$%&()<>{}]'\"`_-+=,;!|./é日，"), minLength: 1 }), {
  seed: 1,
  numRuns: 120,
});
const isLegal = (name: string) =>
  !name.startsWith("-") && name !== "@" && spawnSync("git", ["check-ref-format", `refs/heads/${name}`]).status === 0;
const NAMES = [...PLAIN, ...ODD, ...ODDER, ...MADE_UP.filter(isLegal)];

const written = (format, branch: string) => renderNote(format, draft({ observed: observations({ branch }) })).text;

test.each(NOTE_FORMATS)("every legal branch name reads back in the %s format", (format) => {
  for (const branch of NAMES) {
    const text = written(format, branch);
    expect(readNote(text, PATHS[format])).toMatchObject({ branch, commits: [HEAD] });
    if (format === "agent-handoff") expect(skimNote(text).branch).toBe(branch);
  }
});

test("a usual name is written bare, for other tools to read", () => {
  for (const branch of PLAIN) expect(written("agent-handoff", branch)).toContain(`\nbranch: ${branch}\n`);
});

test.each([
  ["free-form", "# Cart\n\nBranch: main\n\nNext: ship\n"],
  ...NOTE_FORMATS.map((format) => [format, written(format, "main")]),
])("a %s note moves to any branch, and on from there", (_, text) => {
  let bytes: Buffer = Buffer.from(text);
  for (const branch of NAMES.slice(0, 60)) {
    bytes = reviseNote(bytes, "HANDOFF.md", { branch }).bytes;
    expect(readNote(bytes, "HANDOFF.md").branch).toBe(branch);
  }
});
