import * as vscode from "vscode";
import { type HeadMove, readHeadMoves } from "../../core/git/reflog";
import type { HeadChange, Host, OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { warn } from "../shell/messages";

/** Git writes the files before it moves HEAD, and a refresh in between may already find the checkpoint stale. */
const FILES_LEAD_MILLISECONDS = 3000;

type Seen = { readonly path: string; readonly head: string | null; readonly calmUntil: number };

/** Says once that a pull, merge or rebase has made this branch's latest checkpoint stale. */
export function noticeIncomingStaleness(host: Host): vscode.Disposable {
  const seen = new WeakMap<OpenProject, Seen>();
  const madeStale = new WeakSet<OpenProject>();

  const track = (open: OpenProject): void => {
    if (!open.state || open.state.rebasing) return;
    const { latest, status } = open.state;
    const before = seen.get(open);
    madeStale.delete(open);
    if (!latest || !status) return void seen.delete(open);
    const now = Date.now();
    const stale = latest.freshness.verdict === "stale";
    const calmUntil = before?.path === latest.path ? before.calmUntil : 0;
    const moved = before?.head !== status.head;
    if (stale && moved && now <= calmUntil) madeStale.add(open);
    const next = !stale ? Infinity : moved ? 0 : Math.min(calmUntil, now + FILES_LEAD_MILLISECONDS);
    seen.set(open, { path: latest.path, head: status.head, calmUntil: next });
  };

  return vscode.Disposable.from(
    host.onDidRefresh(track),
    host.onDidChangeHead((change) => {
      if (madeStale.has(change.open) && change.from.branch === change.to.branch) void announce(change);
    }),
  );
}

async function announce({ open, from }: HeadChange): Promise<void> {
  const settings = vscode.workspace.getConfiguration("checkpoints");
  const { root, repo } = open.project;
  const latest = open.state?.latest;
  if (!repo || !latest || !settings.get("notifyWhenStale")) return;
  const cause = integrationSince(readHeadMoves(repo), from.head);
  if (!cause) return;
  const message = `"${asLine(latest.title, 60)}" is stale after the ${cause}: ${latest.freshness.summary}.`;
  const choice = await warn(message, "Preview", "Don't Show Again");
  if (choice === "Preview") await vscode.commands.executeCommand("checkpoints.preview", { root, path: latest.path });
  else if (choice) await settings.update("notifyWhenStale", false, vscode.ConfigurationTarget.Global);
}

/** "pull", "merge" or "rebase", if one is among the moves (newest first) since HEAD stood at `commit`. */
function integrationSince(moves: readonly HeadMove[], commit: string | null): string | undefined {
  return moves
    .slice(0, moves.findIndex((move) => move.from === commit && move.to !== commit) + 1)
    .map(({ action }) => /^(?:commit \()?(pull|merge|rebase)\b/.exec(action)?.[1])
    .find(Boolean);
}
