import * as vscode from "vscode";
import { findBranch, switchBranch } from "../../core/actions/resume";
import { nameSome } from "../../core/base/text/words";
import type { Project } from "../../core/project/project";
import { captureUnsaved } from "../editors/unsaved";
import type { ProjectState, Target } from "../host";
import { asLine } from "../shell/inert";
import { ask } from "../shell/messages";

const SWITCH = "Switch Branch";
const OPEN_WORKTREE = "Open That Worktree";
const RESUME_HERE = "Resume Here";

/** Where the checkpoint is another branch's, asks where to resume it. `left` means not in this window. */
export async function settleBranch(
  { open, checkpoint }: Target,
  state: ProjectState,
): Promise<"here" | "switched" | "left"> {
  const { repo, root } = open.project;
  const { branch } = checkpoint;
  // A fork's latest checkpoint names the branch that it was forked from.
  const belongsHere = branch === state.status?.branch || checkpoint.absolutePath === state.latest?.absolutePath;
  const home = repo && branch !== null && !belongsHere ? await findBranch(repo, branch) : null;
  if (!repo || !home) return "here";

  const question = `"${asLine(checkpoint.title, 80)}" was saved on ${home.branch}.`;
  const here = state.status?.branch ? `This window is on ${state.status.branch}.` : "HEAD is detached in this window.";
  const [way, remark] = home.worktree
    ? [OPEN_WORKTREE, `That branch is checked out in ${home.worktree}.`]
    : [SWITCH, `A switch takes uncommitted changes along, and overwrites none.${warnOfUnsaved(open.project)}`];
  const choice = await ask(question, `${here} ${remark}`, way, RESUME_HERE);
  if (choice === RESUME_HERE) return "here";
  if (choice === SWITCH) {
    await switchBranch(repo, home);
    return "switched";
  }
  if (choice === OPEN_WORKTREE) {
    await vscode.commands.executeCommand("checkpoints.openWorktree", { root, worktree: home.worktree });
  }
  return "left";
}

/** Git cannot see unsaved text, so it would not refuse a switch that changes the file beneath it. */
function warnOfUnsaved(project: Project): string {
  const paths = captureUnsaved(project).flatMap(({ path }) => path ?? []);
  if (paths.length === 0) return "";
  const have = paths.length === 1 ? "has" : "have";
  return `\n${asLine(nameSome(paths), 200)} ${have} unsaved edits. They stay in the editor, even where the switch changes the file.`;
}
