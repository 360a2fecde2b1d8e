import { readFileSync } from "node:fs";
import { join } from "node:path";
import { KnownPaths, resolveMentions } from "../../../src/core/notes/mentions";
import { readNote } from "../../../src/core/notes/read/read";

export const COMMIT = "4be81c07d2a95f3e6b10c7d84f29a3e5b6071c9d";

const fixture = (name: string) => readFileSync(join("test/fixtures/notes", name), "utf8");

export const SHOP_FILES = fixture("tree.txt").trim().split("\n");

export const SAMPLES = JSON.parse(fixture("expected.json")).map((expected) => ({
  ...expected,
  text: fixture(expected.sample).replaceAll("{{SHA}}", COMMIT).replaceAll("{{SHA7}}", COMMIT.slice(0, 7)),
}));

export function read(content: string | Buffer, path = "HANDOFF.md") {
  const note = readNote(Buffer.from(content), path);
  if (!note) throw new Error("It was not read as a checkpoint.");
  return note;
}

/** Each file that the note names, once, as `path` or `path:line`. */
export function filesIn(content: string | Buffer, known = SHOP_FILES, path = "HANDOFF.md") {
  const resolved = resolveMentions(read(content, path).mentions, new KnownPaths(known), path);
  return [...new Set(resolved.map((file) => (file.line ? `${file.path}:${file.line}` : file.path)))];
}
