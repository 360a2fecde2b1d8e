import * as vscode from "vscode";
import { EditorTracker } from "../editors/capture";
import type { Host } from "../host";
import { showFailure } from "./messages";
import { LOST_ROW, pickCheckpoint, pickProject } from "./pick";
import type { Workspace } from "./workspace";

export function createHost(context: vscode.ExtensionContext, log: vscode.LogOutputChannel, workspace: Workspace): Host {
  const editors = new EditorTracker(context);
  const host: Host = {
    context,
    log,
    projects: () => workspace.projects(),
    projectOf: (uri) => workspace.projectOf(uri),
    onDidRefresh: workspace.onDidRefresh,
    onDidChangeHead: workspace.onDidChangeHead,
    captureEditors: (project) => editors.capture(project),
    command: (name, run) => {
      const guarded = async (...args: unknown[]): Promise<unknown> => {
        try {
          return await run(...(args.length > 0 && args[0] == null ? [LOST_ROW] : args));
        } catch (error) {
          return showFailure(log, error);
        }
      };
      context.subscriptions.push(vscode.commands.registerCommand(`checkpoints.${name}`, guarded));
    },
    projectCommand: (name, run) =>
      host.command(name, async (...args) => {
        const open = await pickProject(workspace, isFocusedRow(args) ? undefined : args[0]);
        if (open) await run(open);
      }),
    pickProject: (argument) => pickProject(workspace, argument),
    pickCheckpoint: (argument, options) => pickCheckpoint(workspace, argument, options),
  };
  return host;
}

/**
 * A button in a view's title is handed whichever row was last clicked, which says nothing of where the user works now.
 * A row's own menu hands over the selection too.
 */
function isFocusedRow(args: readonly unknown[]): boolean {
  return args.length === 1 && Reflect.get(Object(args[0]), "item") instanceof vscode.TreeItem;
}
