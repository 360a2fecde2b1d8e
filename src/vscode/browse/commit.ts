import * as vscode from "vscode";
import { readCommit } from "../../core/actions/commits";
import { shortCommit } from "../../core/base/text/words";
import { requireRepository } from "../../core/project/project";
import type { Host } from "../host";
import { asLine } from "../shell/inert";
import { inform } from "../shell/messages";
import { textField } from "../shell/pick";
import { savedFileUri } from "../snapshots/saved-files";

/** Opens the commit that `{ root, commit }` names in the multi-file diff editor. */
export async function showCommit(host: Host, argument: unknown): Promise<void> {
  const id = textField(argument, "commit");
  const open = id === undefined ? undefined : await host.pickProject(argument);
  if (!open || id === undefined) return;
  const { subject, files } = await readCommit(requireRepository(open.project), id);
  if (files.length === 0) return void inform(`"${asLine(subject, 80)}" changes no file.`);
  const changes = files.map(({ path, before, after }) => [
    open.uriOf(path),
    ...[before, after].map((side) =>
      side ? savedFileUri(open, side.path, { id: side.id, form: "committed" }) : undefined,
    ),
  ]);
  await vscode.commands.executeCommand("vscode.changes", `${shortCommit(id)} ${asLine(subject, 60)}`, changes);
}
