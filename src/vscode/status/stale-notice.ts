import * as vscode from "vscode";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { listHeadMoves } from "../../core/git/head";
import { readOperation } from "../../core/git/operation";
import type { Repository } from "../../core/git/repository";
import type { Status } from "../../core/git/status";
import type { Host, OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { logFailure, warn } from "../shell/messages";
import { isStale } from "../shell/verdicts";

/** `wasOvertaken` has held ever since HEAD came here. Git writes files before it moves HEAD, so later is too late. */
type Seen = Pick<Status, "head" | "branch"> & { readonly path: string; readonly wasOvertaken: boolean };

/** Says once that a pull, merge or rebase has made this branch's latest checkpoint stale. */
export function noticeIncomingStaleness(host: Host): vscode.Disposable {
  const seen = new WeakMap<OpenProject, Seen>();
  return host.onDidRefresh((open) => {
    const { repo } = open.project;
    if (!repo || !open.state || open.state.rebasing) return;
    const { latest, status } = open.state;
    if (!latest || !status) return void seen.delete(open);
    const { head, branch } = status;
    const last = seen.get(open);
    const before = last?.path === latest.path && last.branch === branch ? last : undefined;
    // A merge that stops at a conflict has brought its changes, and has not moved HEAD.
    const inConflict = status.entries.some(({ conflict }) => conflict);
    const wasOvertaken = isOvertaken(latest) && (!before || before.wasOvertaken || inConflict || before.head !== head);
    seen.set(open, { head, branch, path: latest.path, wasOvertaken });
    if (!wasOvertaken || !before || before.wasOvertaken) return;
    integrationSince(repo, before.head)
      .then((cause) => (cause ? announce(open, latest, cause) : undefined))
      .catch((error: unknown) => logFailure(host.log, error));
  });
}

/** Stale for more than its missing edits, which may only be waiting in the stash while the user pulls. */
function isOvertaken(checkpoint: JudgedCheckpoint): boolean {
  const causes = checkpoint.freshness.files.filter(({ makes }) => makes === "stale");
  return isStale(checkpoint) && (causes.length === 0 || causes.some(({ change }) => change !== "work-missing"));
}

async function announce({ project }: OpenProject, latest: JudgedCheckpoint, cause: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("checkpoints");
  if (!settings.get("notifyWhenStale")) return;
  const message = `"${asLine(latest.title, 60)}" is stale after the ${cause}: ${latest.freshness.summary}.`;
  const choice = await warn(message, "Preview", "Don't Show Again");
  const ref = { root: project.root, path: latest.path };
  if (choice === "Preview") await vscode.commands.executeCommand("checkpoints.preview", ref);
  else if (choice) await settings.update("notifyWhenStale", false, vscode.ConfigurationTarget.Global);
}

/** "pull", "merge" or "rebase", if one is under way or has moved HEAD since it stood at `commit`. */
async function integrationSince(repo: Repository, commit: string | null): Promise<string | undefined> {
  if ((await readOperation(repo)) === "merge") return "merge";
  const moves = await listHeadMoves(repo);
  return moves
    .slice(0, moves.findIndex((move) => move.from === commit && move.to !== commit) + 1)
    .map(({ action }) => /^(?:commit \()?(pull|merge|rebase)\b/.exec(action)?.[1])
    .find(Boolean);
}
