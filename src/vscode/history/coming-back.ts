import * as vscode from "vscode";
import { maskCredentials } from "../../core/base/secrets/credentials";
import { describeAge, HOUR, MINUTE } from "../../core/base/text/time";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { listHeadMoves } from "../../core/git/head";
import type { CheckpointRef, Host, OpenProject } from "../host";
import { asLine, asPlain } from "../shell/inert";
import { inform, logFailure } from "../shell/messages";
import { isStale } from "../shell/verdicts";

const BREAK = 2 * HOUR;
const LAST_PRESENT = "lastPresent.v1";
const OFFERED = "offeredResume.v1";
const [RESUME, NEVER] = ["Resume", "Don't Offer Again"];

/** After a break, offers this branch's latest checkpoint: one offer for a window, and one for a checkpoint. */
export function offerResumeAfterBreak(host: Host): void {
  const { workspaceState, subscriptions } = host.context;
  const lastPresent = workspaceState.get(LAST_PRESENT, 0);
  const opened = new WeakSet<OpenProject>();
  let hasOffered = false;

  const notePresence = (): void => {
    if (Date.now() - workspaceState.get(LAST_PRESENT, 0) > MINUTE) void workspaceState.update(LAST_PRESENT, Date.now());
  };

  const consider = async (open: OpenProject): Promise<void> => {
    if (opened.has(open)) return;
    opened.add(open);
    notePresence();
    const latest = open.state?.latest;
    if (hasOffered || !latest || !settings().get("offerResume", true) || !isWorthOffering(latest)) return;
    const isLongAgo = (time: number): boolean => open.project.now().getTime() - time >= BREAK;
    if (!isLongAgo(lastPresent) || !isLongAgo(await lastWorkIn(open))) return;
    const version = `${latest.absolutePath} ${latest.instant}`;
    if (hasOffered || workspaceState.get(OFFERED) === version) return;
    hasOffered = true;
    void workspaceState.update(OFFERED, version);
    void offer(open, latest);
  };

  subscriptions.push(
    host.onDidRefresh((open) => consider(open).catch((error) => logFailure(host.log, error))),
    vscode.window.onDidChangeWindowState(notePresence),
    vscode.window.onDidChangeTextEditorSelection(notePresence),
  );
}

function isWorthOffering({ freshness, note }: JudgedCheckpoint): boolean {
  const isExpired = freshness.reasons.some(({ code }) => code === "expired");
  return !isExpired && (note.words.next.length > 0 || note.state?.editors !== undefined);
}

/** Work done in a terminal or another window was no break. A clone or a pull just now was no work. */
async function lastWorkIn({ project, state }: OpenProject): Promise<number> {
  const commit = project.repo && (await listHeadMoves(project.repo)).find(({ action }) => action.startsWith("commit"));
  return Math.max(state?.checkpoints[0]?.instant ?? 0, commit?.at ?? 0);
}

async function offer({ project }: OpenProject, latest: JudgedCheckpoint): Promise<void> {
  const [next] = latest.note.words.next;
  const age = describeAge(latest.instant, project.now());
  const facts = isStale(latest) ? `${age}, now stale` : age;
  const title = asLine(maskCredentials(latest.title), 60);
  const step = next ? ` Next: ${asLine(asPlain(maskCredentials(next)), 160)}` : "";
  const choice = await inform(`You left off at "${title}" (${facts}).${step}`, RESUME, NEVER);
  const checkpoint: CheckpointRef = { root: project.root, path: latest.path };
  if (choice === RESUME) await vscode.commands.executeCommand("checkpoints.resume", checkpoint);
  if (choice === NEVER) await settings().update("offerResume", false, vscode.ConfigurationTarget.Global);
}

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("checkpoints");
}
