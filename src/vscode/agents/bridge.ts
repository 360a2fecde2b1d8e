import * as vscode from "vscode";
import { type EditorWindow, useOwnWindow } from "../../core/editors/window-editors";
import { WindowServer } from "../../core/editors/window-server";
import { changeUnsaved } from "../editors/unsaved";
import type { Host, OpenProject } from "../host";
import { logFailure } from "../shell/messages";

/** Lets a save or a restore include this window's editors, also one from a terminal, a hook or an MCP tool. */
export async function answerOutsideSaves(host: Host): Promise<void> {
  const inProject = async <T>(root: string, run: (open: OpenProject) => Promise<T>): Promise<T | null> => {
    const open = host.projects().find(({ project }) => project.root === root);
    return open ? run(open) : null;
  };
  const window: EditorWindow = {
    capture: (root) => inProject(root, ({ project }) => host.captureEditors(project)),
    change: (root, changes) => inProject(root, (open) => changeUnsaved(open, changes)),
  };
  host.context.subscriptions.push(useOwnWindow(window));
  const server = await WindowServer.start(window.capture, window.change);
  const log = (error: unknown): void => logFailure(host.log, error);
  const announce = (): Promise<void> => server.announce(host.projects().map(({ project }) => project.root)).catch(log);
  host.context.subscriptions.push(
    server,
    host.onDidRefresh(announce),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && server.markUsed().catch(log)),
  );
  await announce();
}
