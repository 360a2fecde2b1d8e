import * as vscode from "vscode";
import { preferGit } from "../core/git/gateway";

/** Runs the git that VS Code's own `git.path` names: one path, or a list of paths to try. */
export function followGitPath(onChange: () => void = () => {}): vscode.Disposable {
  preferGit(gitPaths());
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (!event.affectsConfiguration("git.path")) return;
    preferGit(gitPaths());
    onChange();
  });
}

/** Never a workspace's value, with which a repository could name a program of its own. */
export function gitPaths(): string[] {
  const setting = vscode.workspace.getConfiguration("git").inspect<unknown>("path");
  return [setting?.globalValue].flat().filter((path) => typeof path === "string");
}
