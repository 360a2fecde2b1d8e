import * as vscode from "vscode";
import { realPathOf, toRepoPath } from "../../core/base/files/paths";
import { noteUserEdit } from "../../core/turns/activity";
import type { Host } from "../host";
import { logFailure } from "../shell/messages";

/** Tells running turns which files the user saved, made, moved or deleted, so that a take-back leaves those out. */
export function reportUserEdits(host: Host): vscode.Disposable {
  const report = (uris: readonly vscode.Uri[]): void => {
    for (const uri of uris) {
      const project = host.projectOf(uri)?.project;
      const path = project && toRepoPath(project.root, realPathOf(uri.fsPath));
      try {
        if (project?.repo && path) noteUserEdit(project.repo, [path], project.now().getTime());
      } catch (error) {
        logFailure(host.log, error);
      }
    }
  };
  // People press Save out of habit. Formatting on save does change the document, and with it its version.
  const cleanAt = new WeakMap<vscode.TextDocument, number>();
  const { workspace } = vscode;
  return vscode.Disposable.from(
    workspace.onWillSaveTextDocument(({ document }) => {
      if (!document.isDirty) cleanAt.set(document, document.version);
    }),
    workspace.onDidSaveTextDocument((document) => {
      if (cleanAt.get(document) !== document.version) report([document.uri]);
    }),
    workspace.onDidSaveNotebookDocument(({ uri }) => report([uri])),
    workspace.onDidCreateFiles(({ files }) => report(files)),
    workspace.onDidDeleteFiles(({ files }) => report(files)),
    workspace.onDidRenameFiles(({ files }) => report(files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]))),
  );
}
