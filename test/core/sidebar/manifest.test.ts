import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { contributes, icon } from "../../../package.json";

const manifest = JSON.stringify(contributes);
const conditions = [...manifest.matchAll(/"when":"(.*?)"/g)].map(([, when]) => when).join(" ");
const sourceOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("\n");
const distinct = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), ([, found]) => found))];

describe("the manifest", () => {
  it("reads only context keys that the extension sets", () => {
    const [own, all] = [readFileSync("src/vscode/tree/context-keys.ts", "utf8"), sourceOf("src/vscode")];
    const set = [...distinct(own, /^ {4}(\w+):/gm), ...distinct(all, /"setContext", "checkpoints\.(\w+)"/g)];
    const read = distinct(conditions, /checkpoints\.(?!list|turns|clickAction)(\w+)/g);
    expect(read.sort()).toEqual(set.sort());
  });

  it("looks only for traits that a row can have", () => {
    const tree = sourceOf("src/vscode");
    const traits = distinct(conditions, /\\\\b(\w+)\\\\b/g);
    expect(traits).toContain("checkpoint");
    expect(traits.filter((trait) => !tree.includes(`"${trait}"`))).toEqual([]);
  });

  it("names only files that exist", () => {
    const files = [icon, ...distinct(manifest, /"((?:\.\/|media\/)[^"]+)"/g)];
    expect(files.filter((path) => !existsSync(path))).toEqual([]);
  });
});
