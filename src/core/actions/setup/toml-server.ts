import { parse, TomlError } from "smol-toml";
import { hasFaultyLine, isServerEntry } from "./commands";
import { badConfig, type Edited, nameTaken, type Part, unchanged } from "./model";

const HEADER = "[mcp_servers.checkpoint]";
const OUR_HEADER = /^\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?checkpoint["']?\s*[\].]/;
const ANY_HEADER = /^\s*\[/;
const NOT_A_SETTING = /^\s*(?:#|$)/;

type Reading = { readonly entry: unknown; readonly rest: string };

/** Codex's MCP entry. No library keeps a TOML file's comments, so the text is edited and the result parsed again. */
export function tomlServer(path: string, [command, ...args]: readonly string[]): Part {
  const lines = [
    HEADER,
    `command = ${JSON.stringify(command)}`,
    `args = [${args.map((arg) => JSON.stringify(arg)).join(", ")}]`,
  ];
  return {
    path,
    add(given: string | null): Edited {
      const { entry } = read(path, given ?? "");
      const text = given !== null && isServerEntry(entry) && hasFaultyLine(entry) ? withoutOurTables(given) : given;
      const before = read(path, text ?? "");
      if (isServerEntry(before.entry)) return unchanged(text);
      if (before.entry !== undefined) throw nameTaken(path);
      const lineEnd = text?.includes("\r\n") ? "\r\n" : "\n";
      const edited = (text ? text + lineEnd : "") + lines.join(lineEnd) + lineEnd;
      confirm(path, edited, (after) => after.rest === before.rest && isServerEntry(after.entry));
      return { text: edited, changes: lines.map((line) => `+ ${line}`) };
    },
    remove(text: string | null): Edited {
      const before = read(path, text ?? "");
      if (text === null || !isServerEntry(before.entry)) return unchanged(text);
      const edited = withoutOurTables(text);
      confirm(path, edited, (after) => after.rest === before.rest && after.entry === undefined);
      return { text: edited.trim() === "" ? null : edited, changes: [`- ${HEADER}`] };
    },
  };
}

function withoutOurTables(text: string): string {
  let kept = "";
  let isOurs = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (ANY_HEADER.test(line)) {
      isOurs = OUR_HEADER.test(line);
      // Takes back the line break that `add` put before the table.
      if (isOurs && (/\n\r?\n$/.test(kept) || !/\n\s*[[#]/.test(text.slice(text.indexOf(line)))))
        kept = kept.replace(/\r?\n$/, "");
    }
    if (!isOurs || NOT_A_SETTING.test(line)) kept += line;
  }
  return kept;
}

function read(path: string, text: string): Reading {
  try {
    const { mcp_servers: servers, ...settings } = parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
    const { checkpoint: entry, ...others } = Object(servers);
    return {
      entry,
      rest: JSON.stringify([settings, others], (_, value) => (typeof value === "bigint" ? `${value}` : value)),
    };
  } catch (error) {
    throw error instanceof TomlError ? badConfig(path, `line ${error.line} is not valid TOML`) : error;
  }
}

function confirm(path: string, edited: string, holds: (after: Reading) => boolean): void {
  try {
    if (holds(read(path, edited))) return;
  } catch {
    // An edit that breaks the file is refused like one that changes its meaning.
  }
  throw badConfig(path, "its MCP servers are not written as tables", "Give each its own [mcp_servers.NAME] table.");
}
