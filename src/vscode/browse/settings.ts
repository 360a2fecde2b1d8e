import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { setSharing, setSharingOf } from "../../core/actions/share";
import { writeFailure } from "../../core/base/errors";
import { requireInside } from "../../core/base/files/paths";
import { lstatOrNull } from "../../core/base/files/read";
import { createFile, makeFolder } from "../../core/base/files/write";
import type { Checkpoint } from "../../core/checkpoints/model";
import { mainRootOf } from "../../core/project/project";
import { SETTINGS_FILE } from "../../core/project/settings";
import type { OpenProject } from "../host";
import { requireTrust } from "../shell/editing";
import { inform, showNotices } from "../shell/messages";
import { uriOfFile } from "../shell/uris";

/** For all of the user's notes, or for one. */
export async function changeSharing(open: OpenProject, shared: boolean, only?: Checkpoint): Promise<void> {
  const { project } = open;
  const { message, notices } = await (only ? setSharingOf(project, only, shared) : setSharing(project, shared));
  if (notices.length > 0) showNotices([{ code: "sharing", message }, ...notices]);
  else void inform(message);
  await open.refresh();
}

/** Opens the file that is in force, which for a linked worktree may be the main checkout's, else a new one. */
export async function openSettings({ project: { root, repo } }: OpenProject): Promise<void> {
  const existing = [root, mainRootOf({ root, repo })].map((folder) => join(folder, SETTINGS_FILE)).find(lstatOrNull);
  if (existing) return void (await vscode.window.showTextDocument(uriOfFile(existing)));
  requireTrust();
  const path = requireInside(root, SETTINGS_FILE);
  try {
    await makeFolder(dirname(path));
    await createFile(path, "{\n  \n}\n");
  } catch (error) {
    throw writeFailure(error, SETTINGS_FILE);
  }
  await vscode.window.showTextDocument(uriOfFile(path), { selection: new vscode.Range(1, 2, 1, 2) });
  await vscode.commands.executeCommand("editor.action.triggerSuggest");
}
