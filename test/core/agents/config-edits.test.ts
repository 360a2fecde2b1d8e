import fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { hookCommand, serverCommand } from "../../../src/core/actions/setup/commands";
import { cursorHooks, groupedHooks, jsonServer } from "../../../src/core/actions/setup/json-parts";
import { batchLauncher } from "../../../src/core/actions/setup/launcher";
import type { Part } from "../../../src/core/actions/setup/model";
import { ownFile } from "../../../src/core/actions/setup/own-file";
import { tomlServer } from "../../../src/core/actions/setup/toml-server";

const handler = { type: "command", command: hookCommand("codex", "linux") };
const hooks = groupedHooks("hooks.json", "codex", handler);
const server = jsonServer("mcp.json", "mcpServers", { command: "checkpoint", args: ["mcp"] });
const toml = tomlServer("config.toml", serverCommand("linux"));

function checkRoundTrip(part: Part, text: string) {
  const added = part.add(text).text ?? "";
  expect(added).not.toBe(text);
  expect(part.add(added)).toEqual({ text: added, changes: [] });
  expect(part.remove(added).text).toBe(text);
  return added;
}

test.each([
  '{"model":"x"}',
  '{ "permissions": { "allow": ["a", "b"] } }\n',
  '{\n\t"a": 1 // why\n}\n',
  '\ufeff{\r\n    "a": 1,\r\n    /* last */\r\n}',
  "// top\n{\n  // only a comment\n}\n// end\n",
  '{\n  "hooks": {\n    "Stop": [\n      { "hooks": [{ "command": "say done" }] } // mine\n    ]\n  },\n  "mcpServers": { "db": {} }\n}\n',
])("JSON comes back byte for byte: %j", (text) => {
  expect(parse(checkRoundTrip(hooks, text).trim()).hooks.Stop.at(-1)).toEqual({ hooks: [handler] });
  expect(parse(checkRoundTrip(server, text).trim()).mcpServers.checkpoint.args).toEqual(["mcp"]);
});

test("any settings in any layout come back byte for byte", () => {
  const settings = fc.dictionary(fc.stringMatching(/^[a-g]{1,5}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  const layout = fc.constantFrom("", "  ", "    ", "\t");
  fc.assert(
    fc.property(settings, layout, fc.constantFrom("\n", "\r\n", " // a, } comment\n"), (value, indent, lineEnd) => {
      const text = JSON.stringify(value, null, indent).replaceAll("\n", lineEnd);
      expect(parse(checkRoundTrip(hooks, text))).toMatchObject(parse(text));
    }),
    { seed: 6, numRuns: 150 },
  );
});

test("of two keys with one name, the one that the agent reads is edited", () => {
  const added = checkRoundTrip(server, '{ "mcpServers": { "a": {} }, "mcpServers": { "b": {} } }');
  expect(Object.keys(JSON.parse(added).mcpServers)).toEqual(["b", "checkpoint"]);
});

test("Cursor's version stays for as long as its file does", () => {
  const cursor = cursorHooks("hooks.json", { command: hookCommand("cursor", "linux") });
  checkRoundTrip(cursor, '{\n  // mine\n  "version": 1\n}');
  expect(cursor.remove(cursor.add(null).text).text).toBeNull();
});

test("an entry that runs the package through npx is ours", () => {
  const text = '{"mcpServers":{"checkpoint":{"command":"npx","args":["-y","repo-checkpoints@latest","mcp"]}}}';
  expect(server.add(text)).toEqual({ text, changes: [] });
});

test("what the user put beside our entries stays when they go", () => {
  const ours = JSON.stringify(handler);
  const text = `{"hooks":{"Stop":[{"hooks":[ // first\n${ours}, {"command":"mine"}]},\n// kept\n{"hooks":[${ours}]}]}}`;
  const left = hooks.remove(text).text ?? "";
  expect(parse(left)).toEqual({ hooks: { Stop: [{ hooks: [{ command: "mine" }] }] } });
  expect(left).toMatch(/\/\/ first\n.*\/\/ kept\n/s);
});

test.each([
  [hooks, '{\n"a": }', /line 2 is not valid JSON/],
  [hooks, "[]", /not an object/],
  [hooks, '{"hooks": []}', /"hooks" is not an object/],
  [hooks, '{"hooks": {"Stop": "x"}}', /"hooks.Stop" is not an array/],
  [server, '{"mcpServers": {"checkpoint": {"command": "other"}}}', /another MCP server/],
  [toml, 'a = 1\nb = "open', /line 2 is not valid TOML/],
  [toml, 'mcp_servers = { db = { command = "db" } }', /not written as tables/],
  [toml, '[mcp_servers.checkpoint]\ncommand = "other"', /another MCP server/],
])("refuses what it cannot edit safely: %#", (part, text, message) => {
  expect(() => part.add(text)).toThrow(message);
});

test.each([
  'model = "x"',
  '# mine\nmodel = "x" # why\nbig = 9007199254740993\n',
  '[mcp_servers.db]\r\ncommand = "db"\r\n\r\n',
])("TOML comes back byte for byte: %j", (text) => {
  const added = parseToml(checkRoundTrip(toml, text), { integersAsBigInt: true });
  expect(added).toMatchObject({ mcp_servers: { checkpoint: { command: "sh" } } });
});

test("our TOML table goes with its sub-tables, and what Codex added later stays", () => {
  const later = '\n[mcp_servers.checkpoint.env]\nA = "1"\n\n# trusted\n[projects."/a"]\ntrust_level = "trusted"\n';
  expect(toml.remove(`${toml.add("a = 1\n").text}${later}`).text).toBe(
    'a = 1\n\n# trusted\n[projects."/a"]\ntrust_level = "trusted"\n',
  );
});

test("an older file of ours is replaced, and one that the user edited is not", () => {
  const [older, newer] = [ownFile("a.md", "a", "one\n"), ownFile("a.md", "a", "two\n")];
  const installed = older.add(null).text ?? "";
  expect(newer.add(installed).text).toMatch(/^two\n/);
  expect(older.add(installed.replaceAll("\n", "\r\n")).changes).toEqual([]);
  for (const edit of [newer.add, newer.remove]) {
    expect(edit(`${installed}mine\n`)).toMatchObject({ text: `${installed}mine\n`, notice: expect.any(String) });
  }
});

test("an entry made on Windows is recognised elsewhere", () => {
  const made = groupedHooks("hooks.json", "codex", { command: hookCommand("codex", "win32") }).add(null).text;
  expect(hooks.add(made).changes).toEqual([]);
  expect(hooks.remove(made).text).toBeNull();
  expect(toml.remove(tomlServer("config.toml", serverCommand("win32")).add(null).text).text).toBeNull();
});

test("the Windows launcher holds no user's name, and escapes percent signs", () => {
  const text = batchLauncher("c:\\Users\\José\\100%\\Code.exe", "1.0.0-abc", "C:\\Users\\José");
  expect(text).toContain('set "runtime=%USERPROFILE%\\100%%\\Code.exe"\r\n');
  expect(text).toContain('"%runtime%" "%~dp0..\\cli\\1.0.0-abc\\cli.js" %*\r\n');
});
