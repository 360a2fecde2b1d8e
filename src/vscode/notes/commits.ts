import * as vscode from "vscode";
import { showCommit } from "../../core/actions/validate";
import { shortCommit } from "../../core/base/text/words";
import { isObjectId } from "../../core/git/objects";
import type { Host, OpenProject } from "../host";

const SCHEME = "checkpoint-commit";

/** A read-only document that shows the commit. Its extension makes the editor colour it as a diff. */
export function commitUri({ project }: OpenProject, id: string): vscode.Uri {
  const path = `/${Buffer.from(project.root).toString("base64url")}/${id}/${shortCommit(id)}.diff`;
  return vscode.Uri.from({ scheme: SCHEME, path });
}

export function registerCommitDocuments(host: Host): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => {
      const id = uri.path.split("/")[2] ?? "";
      const repo = host.projects().find((open) => commitUri(open, id).path === uri.path)?.project.repo;
      return repo && isObjectId(id) ? showCommit(repo, id) : "The repository of this commit is not open.";
    },
  });
}
