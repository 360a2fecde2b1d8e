import * as vscode from "vscode";
import { WindowServer } from "../../core/editors/window-server";
import type { Host } from "../host";
import { logFailure } from "../shell/messages";

/** Lets a save from a terminal, a hook or an MCP tool include this window's editors. */
export async function answerOutsideSaves(host: Host): Promise<void> {
  const server = await WindowServer.start(async (root) => {
    const open = host.projects().find(({ project }) => project.root === root);
    return open ? host.captureEditors(open.project) : null;
  });
  const log = (error: unknown): void => logFailure(host.log, error);
  const announce = (): Promise<void> => server.announce(host.projects().map(({ project }) => project.root)).catch(log);
  host.context.subscriptions.push(
    server,
    host.onDidRefresh(announce),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && server.markUsed().catch(log)),
  );
  await announce();
}
