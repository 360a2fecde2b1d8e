import { pathToFileURL } from "node:url";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterEach } from "vitest";
import { throwawayHome } from "./agents";
import { CLI } from "./cli";

const clients: Client[] = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

type Options = ClientOptions & { roots?: () => string[] };

/** Starts the built MCP server in a folder. It is closed after the test. */
export async function connect(cwd: string, { roots, ...options }: Options = {}) {
  const capabilities = roots ? { roots: {} } : {};
  const client = new Client({ name: "codex-mcp-client", version: "1" }, { ...options, capabilities });
  if (roots) {
    client.setRequestHandler("roots/list", () => ({
      roots: roots().map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  }
  clients.push(client);
  const env = { ...process.env, ...throwawayHome().env } as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env }));
  // With the list at hand, the client checks each result against the tool's output schema.
  const { tools } = await client.listTools();
  const call = async (name: string, args: Record<string, unknown> = {}, _meta?: Record<string, unknown>) => {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args, _meta });
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join();
    return { text, data: Object(structuredContent), isError: isError === true };
  };
  return { client, tools, call };
}
