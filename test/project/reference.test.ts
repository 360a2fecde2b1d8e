import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { contributes } from "../../package.json";
import { buildProgram } from "../../src/cli/program";
import schema from "../../src/core/project/schema.json";
import { CLI } from "../support/cli";
import { temporaryFolder } from "../support/repo";

const code = (value: unknown) => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;
const table = (header: string[], rows: string[][]) =>
  [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replace(/\s+/g, " ")).join(" | ")} |`)
    .join("\n");

function editorCommands() {
  const keys = new Map(contributes.keybindings.map(({ command, key }) => [command, code(key)]));
  return table(
    ["Checkpoint: …", "Id", "Keys"],
    contributes.commands.map(({ title, command }) => [title, code(command), keys.get(command) ?? ""]),
  );
}

function settings(properties: object) {
  return table(
    ["Setting", "Default", "Meaning"],
    Object.entries(properties).map(([name, { default: value, description, enum: choices }]) => [
      code(name),
      code(value),
      description + (choices ? ` One of ${choices.map(code).join(", ")}.` : ""),
    ]),
  );
}

async function commandLine() {
  const program = await buildProgram();
  const common = new Set(program.options.map(({ long }) => long));
  const describedBy = new Map<string, string>();
  return program.commands.map((command) => {
    const options = command.options.filter(({ long }) => !common.has(long));
    const rows = options.map(({ flags, description, argChoices }) => [
      code(flags),
      description + (argChoices ? `: ${argChoices.map(code).join(", ")}` : ""),
    ]);
    // The options of `save` are many, and other commands take them too.
    const repeated = rows.filter((row) => describedBy.get(`${row}`) === "save");
    const own = rows.filter((row) => !repeated.includes(row));
    for (const row of own) describedBy.set(`${row}`, command.name());
    return [
      `### ${code(`checkpoint ${command.name()} ${command.usage().replace("[options]", "").trim()}`.trim())}`,
      command.description(),
      repeated.length > 0 &&
        `As for ${code("save")}: ${repeated.map(([flags]) => flags.replace(/ <.*>/, "")).join(", ")}.`,
      own.length > 0 && table(["Option", "Meaning"], own),
    ]
      .filter(Boolean)
      .join("\n\n");
  });
}

async function tools() {
  const client = new Client({ name: "reference", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: temporaryFolder() }),
  );
  const { tools } = await client.listTools().finally(() => client.close());
  return table(
    ["Tool", "Effect", "Arguments"],
    tools.map(({ name, annotations, inputSchema }) => [
      code(name),
      annotations?.readOnlyHint ? "reads" : annotations?.destructiveHint ? "replaces" : "adds",
      Object.keys(inputSchema.properties ?? {})
        .map(code)
        .join(", "),
    ]),
  );
}

test("the reference says what the code declares", async () => {
  const page = [
    "# Reference",
    "This page is made from the code, and a test fails when they differ. To remake it, run `npx vitest run reference -u`.",
    "## Editor commands",
    "On macOS, `ctrl` is `cmd`.",
    editorCommands(),
    "## Editor settings",
    settings(contributes.configuration.properties),
    "## Repository settings",
    "The editor, the command line and the MCP server all read `.agents/checkpoints.json`. **Checkpoint: Open Repository\nSettings** opens it, with completion.",
    settings(schema.properties),
    "## Command line",
    "Each command also takes `--json` and `-C DIR`. [The command line](command-line.md) has the conventions.",
    ...(await commandLine()),
    "## MCP tools",
    await tools(),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/reference.md");
});

test("every link between the pages leads to a file and a heading that exist", () => {
  const pages = [
    "README.md",
    ...readdirSync("docs")
      .filter((name) => name.endsWith(".md"))
      .map((name) => join("docs", name)),
  ];
  const anchorsOf = (path: string) =>
    (readFileSync(path, "utf8").match(/^#+ .*/gm) ?? []).map((heading) =>
      heading
        .replace(/^#+ /, "")
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = pages.flatMap((page) => {
    const prose = readFileSync(page, "utf8").replace(/^(`{3,})[\s\S]*?^\1|`[^`\n]*`/gm, "");
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    }));
  });
  expect(links.length).toBeGreaterThan(pages.length);
  expect(
    links.filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))),
  ).toEqual([]);
});
