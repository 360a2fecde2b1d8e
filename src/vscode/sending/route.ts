import * as vscode from "vscode";
import { CheckpointError } from "../../core/base/errors";
import { shellWord } from "../../core/base/text/words";
import { listRemotes } from "../../core/git/remotes";
import { requireRepository } from "../../core/project/project";
import type { OpenProject } from "../host";
import { asLabel } from "../shell/inert";
import { warn } from "../shell/messages";

/** A null remote stands for a file. */
export type RouteItem = vscode.QuickPickItem & { readonly remote: string | null };

export const BUNDLES = { "Git bundle": ["bundle"], "All files": ["*"] };

export async function routesOf({ project }: OpenProject): Promise<RouteItem[]> {
  const remotes = (await listRemotes(requireRepository(project))).sort(
    (a, b) => Number(b === "origin") - Number(a === "origin"),
  );
  return [
    ...remotes.map((remote) => ({ label: `$(cloud) ${asLabel(remote)}`, remote })),
    { label: "$(file) A file…", remote: null },
  ];
}

/** Git can ask for a password in the editor's terminal, and not here. The command is typed there, and left to the user. */
export async function offerTerminal({ project }: OpenProject, error: unknown, args: readonly string[]): Promise<void> {
  if (!(error instanceof CheckpointError) || error.code !== "login-refused") throw error;
  if (!(await warn(`${error.message} In the terminal, git can ask for it.`, "Open Terminal"))) return;
  const terminal = vscode.window.createTerminal({ name: "Checkpoint", cwd: project.root });
  terminal.show();
  if (!/\p{Cc}/u.test(args.join())) terminal.sendText(["checkpoint", ...args.map(shellWord)].join(" "), false);
}
