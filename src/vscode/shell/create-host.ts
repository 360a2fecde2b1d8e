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
      host.command(name, async (argument) => {
        const open = await pickProject(workspace, argument);
        if (open) await run(open);
      }),
    pickProject: (argument) => pickProject(workspace, argument),
    pickCheckpoint: (argument, options) => pickCheckpoint(workspace, argument, options),
  };
  return host;
}
