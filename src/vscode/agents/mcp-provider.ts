import { join } from "node:path";
import * as vscode from "vscode";
import type { Installation } from "../../core/actions/setup";
import { environmentForGit } from "../git-path";
import type { Host } from "../host";

type ServerDefinition = { cwd?: vscode.Uri };

/** The API of VS Code 1.101, which the typings of our oldest editor lack. */
type McpApi = {
  readonly McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => ServerDefinition;
  readonly lm?: {
    readonly registerMcpServerDefinitionProvider?: (
      id: string,
      provider: {
        readonly onDidChangeMcpServerDefinitions: vscode.Event<void>;
        readonly provideMcpServerDefinitions: () => ServerDefinition[];
      },
    ) => vscode.Disposable;
  };
};

/** Offers the MCP server to the editor's own agent, which starts it only when a chat needs it. */
export function provideMcpServer(host: Host, { bundles, runtime }: Installation): void {
  const { McpStdioServerDefinition: Definition, lm } = vscode as McpApi;
  if (!Definition || !lm?.registerMcpServerDefinitionProvider) return;
  const changed = new vscode.EventEmitter<void>();
  // One server serves every repository of the window: the others reach it as roots.
  const currentRoot = (): string | undefined =>
    vscode.workspace.isTrusted ? host.projects()[0]?.project.root : undefined;
  let offeredRoot = currentRoot();
  const provideMcpServerDefinitions = (): ServerDefinition[] => {
    if (offeredRoot === undefined) return [];
    const { version } = host.context.extension.packageJSON;
    const definition = new Definition(
      "Checkpoint",
      runtime,
      [join(bundles, "cli.js"), "mcp"],
      { ELECTRON_RUN_AS_NODE: "1", ...environmentForGit() },
      version,
    );
    definition.cwd = vscode.Uri.file(offeredRoot);
    return [definition];
  };
  host.context.subscriptions.push(
    changed,
    host.onDidRefresh(() => {
      if (currentRoot() === offeredRoot) return;
      offeredRoot = currentRoot();
      changed.fire();
    }),
    lm.registerMcpServerDefinitionProvider("checkpoints.mcp", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  );
}
