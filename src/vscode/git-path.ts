import { delimiter, dirname } from "node:path";
import * as vscode from "vscode";
import { preferGit } from "../core/git/gateway";
import { isProgram } from "../core/git/program";

/** Runs the git that VS Code's own `git.path` names: one path, or a list of paths to try. */
export function followGitPath(onChange: () => void): vscode.Disposable {
  preferGit(gitPaths());
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (!event.affectsConfiguration("git.path")) return;
    preferGit(gitPaths());
    onChange();
  });
}

/** For a process of ours that the editor starts, so that it finds the same git. */
export function environmentForGit(): Record<string, string> {
  const program = gitPaths().find(isProgram);
  return program ? { PATH: [dirname(program), process.env.PATH].filter(Boolean).join(delimiter) } : {};
}

/** Never a workspace's value, with which a repository could name a program of its own. */
function gitPaths(): string[] {
  const setting = vscode.workspace.getConfiguration("git").inspect<unknown>("path");
  return [setting?.globalValue].flat().filter((path) => typeof path === "string");
}
