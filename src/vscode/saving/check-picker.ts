import { resolve } from "node:path";
import * as vscode from "vscode";
import { describeForApproval } from "../../core/actions/checks";
import { checkIn } from "../../core/actions/save";
import { realPathOf, relativeInside } from "../../core/base/files/paths";
import { shellWord } from "../../core/base/text/words";
import type { CheckCommand } from "../../core/notes/model";
import type { Project } from "../../core/project/project";
import { asLabel } from "../shell/inert";

type CheckItem = vscode.QuickPickItem & { readonly check: CheckCommand };

const IS_WINDOWS = process.platform === "win32";

/** One of the workspace's tasks, or a typed command. Undefined on Escape. */
export function pickCheck(project: Project): Promise<CheckCommand | undefined> {
  const pick = vscode.window.createQuickPick<CheckItem>();
  let tasks: CheckItem[] = [];
  const showItems = (): void => {
    const command = pick.value.trim();
    const typed = { label: asLabel(command), description: "run as typed", alwaysShow: true, check: { command } };
    pick.items = command ? [...tasks, typed] : tasks;
  };
  const placeholder = "Pick a task, or type a command such as npm test";
  Object.assign(pick, { title: "Add a Check", placeholder, busy: true, ignoreFocusOut: true, matchOnDetail: true });
  void tasksIn(project).then((found) => {
    [tasks, pick.busy] = [found, false];
    showItems();
  });
  return new Promise((done) => {
    pick.onDidChangeValue(showItems);
    pick.onDidAccept(() => {
      const [item] = pick.selectedItems;
      const command = pick.value.trim();
      // The list may be a keystroke behind the box.
      const check = item && tasks.includes(item) ? item.check : command && { command };
      if (!check) return;
      done(check);
      pick.hide();
    });
    pick.onDidHide(() => {
      done(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

/** Each shows its command, since picking it is what approves that. Tests come first. */
async function tasksIn(project: Project): Promise<CheckItem[]> {
  const tasks = await vscode.tasks.fetchTasks().then(undefined, () => []);
  const isTest = ({ group }: vscode.Task): number => Number(group?.id === vscode.TaskGroup.Test.id);
  return tasks
    .toSorted((a, b) => isTest(b) - isTest(a))
    .flatMap((task) => {
      const check = checkOf(project, task);
      const detail = check && asLabel(describeForApproval(check), Infinity);
      return check && detail ? [{ label: asLabel(task.name), description: asLabel(task.source), detail, check }] : [];
    });
}

/** A check must run on the command line too, so a task that only the editor can run, or that never ends, is none. */
function checkOf(project: Project, { scope, execution, isBackground }: vscode.Task): CheckCommand | null {
  if (isBackground || !(execution instanceof vscode.ShellExecution || execution instanceof vscode.ProcessExecution)) {
    return null;
  }
  const home = typeof scope === "object" ? scope.uri.fsPath : project.root;
  const expand = (text: string): string => text.replace(/\$\{workspace(?:Folder|Root)\}/g, () => home);
  const folder = realPathOf(resolve(home, expand(execution.options?.cwd ?? ".")));
  const variables = Object.entries(execution.options?.env ?? {}).map(([name, value]) => `${name}=${shellWord(value)}`);
  const line = [...variables, commandLineOf(execution)].join(" ");
  const command = realPathOf(home) === folder ? line.replace(/\$\{workspace(?:Folder|Root)\}/g, ".") : expand(line);
  const needsEditor = /\$\{[a-z]/.test(command + folder) || (IS_WINDOWS && variables.length > 0);
  return needsEditor || !command.trim() || relativeInside(project.root, folder) === null
    ? null
    : checkIn(project, folder, command);
}

function commandLineOf(execution: vscode.ShellExecution | vscode.ProcessExecution): string {
  const quote = (word: string): string => (IS_WINDOWS ? (/\s/.test(word) ? `"${word}"` : word) : shellWord(word));
  if (execution instanceof vscode.ProcessExecution) return [execution.process, ...execution.args].map(quote).join(" ");
  // As in the editor, the shell expands a word unless it has a space or asks to be quoted.
  const word = (part: string | vscode.ShellQuotedString = ""): string =>
    typeof part !== "string" ? quote(part.value) : /\s/.test(part) ? quote(part) : part;
  const { commandLine, command, args = [] } = execution;
  return (
    commandLine ?? (args.length === 0 && typeof command === "string" ? command : [command, ...args].map(word).join(" "))
  );
}
