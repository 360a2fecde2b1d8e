import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { toolCommand } from "../../scripts/support/project.mjs";
import { TestRepo } from "../support/repo";

/** The rules that the project's own linter configuration finds broken in these files. */
function brokenRules(files: Record<string, string>) {
  const project = TestRepo.create({ "biome.json": readFileSync("biome.json"), ".gitignore": "", ...files });
  const command = toolCommand("@biomejs/biome", "biome", ["lint", "--reporter=github", "src"]);
  const { status, stdout, stderr } = spawnSync(...command, { cwd: project.root, encoding: "utf8" });
  const rules = [...new Set([...stdout.matchAll(/^::error title=lint\/\w+\/(\w+)/gm)].map(([, rule]) => rule))];
  expect(status, stderr).toBe(rules.length === 0 ? 0 : 1);
  return rules;
}

const importing = (module: string) => `import { thing } from "${module}";\n\nexport const other = thing;\n`;

test.each([
  ["core/notes", "vscode"],
  ["core/notes", "commander"],
  ["core/notes", "@modelcontextprotocol/server"],
  ["core/notes", "../../vscode/host"],
  ["core/notes", "../../cli/commands/save"],
  ["core/notes", "../../mcp/server"],
  ["cli", "vscode"],
  ["mcp", "../vscode/host"],
])("the linter refuses that src/%s imports %s", (folder, module) => {
  expect(brokenRules({ [`src/${folder}/example.ts`]: importing(module) })).toEqual(["noRestrictedImports"]);
});

test("it refuses the editor's types in the core too", () => {
  const source = 'import type { Uri } from "vscode";\n\nexport type Place = Uri;\n';
  expect(brokenRules({ "src/core/example.ts": source })).toEqual(["noRestrictedImports"]);
});

test("it refuses printing from the core", () => {
  expect(brokenRules({ "src/core/example.ts": 'console.log("saved");\n' })).toEqual(["noConsole"]);
});

test("it refuses an import cycle", () => {
  const files = {
    "src/core/a.ts": 'import { b } from "./b";\n\nexport const a = () => b;\n',
    "src/core/b.ts": 'import { a } from "./a";\n\nexport const b = () => a;\n',
  };
  expect(brokenRules(files)).toEqual(["noImportCycles"]);
});

test("a face may import the core, and the core itself", () => {
  const files = {
    "src/vscode/example.ts": importing("../core/project/project"),
    "src/core/notes/example.ts": importing("../git/gateway"),
  };
  expect(brokenRules(files)).toEqual([]);
});

/** What the check of layers and circles says of these files, each of which imports the modules listed. */
function importFaults(imports: Record<string, string[]>) {
  const source = (modules: string[]) => modules.map((module) => `import type { Thing } from "${module}";\n`).join("");
  const files = Object.entries(imports).map(([path, modules]) => [`src/${path}.ts`, source(modules)]);
  const { root } = new TestRepo().write(Object.fromEntries(files));
  const script = resolve("scripts/check-imports.mjs");
  const { status, stderr } = spawnSync(process.execPath, [script], { cwd: root, encoding: "utf8" });
  expect(status, stderr).toBe(stderr === "" ? 0 : 1);
  return stderr;
}

test.each([
  ["an import against the layers", { "core/git/a": ["../notes/b"], "core/notes/b": [] }, "git may not know notes"],
  ["a folder that is no layer", { "core/extras/a": [] }, "src/core/extras/a.ts is in no layer"],
  ["a circle of files", { "cli/a": ["./b"], "cli/b": ["./c"], "cli/c": ["./a"] }, "A circle: src/cli/a.ts →"],
  [
    "a circle of sibling folders, at any depth, whose files form none",
    { "vscode/x/one/a": ["../two/b"], "vscode/x/two/b": [], "vscode/x/two/c": ["../one/a"] },
    "A circle: src/vscode/x/one → src/vscode/x/two → src/vscode/x/one",
  ],
  [
    "a face that reaches into an action",
    { "mcp/a": ["../core/actions/save/place"], "core/actions/save/place": [] },
    "a face calls only src/core/actions/save/index.ts",
  ],
])("the import check fails %s, even when only types are imported", (_, imports, fault) => {
  expect(importFaults(imports)).toContain(fault);
});

test("it passes imports that run one way", () => {
  const imports = {
    "cli/a": ["../core/actions/save", "../core/git/c"],
    "core/actions/save/index": ["../../notes/b"],
    "core/notes/b": ["../git/c"],
    "core/git/c": [],
  };
  expect(importFaults(imports)).toBe("");
});
