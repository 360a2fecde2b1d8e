import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import {
  contentsOf,
  filesOf,
  type SendPlan,
  type SendRequest,
  sendCheckpoint,
  summaryOf,
  unsendCheckpoint,
  warningsOf,
} from "../../core/actions/send";
import { CheckpointError } from "../../core/base/errors";
import { isReadable } from "../../core/checkpoints/catalog";
import type { Host, Target } from "../host";
import { requireTrust, saveOpenNote } from "../shell/editing";
import { asLabel, asLine } from "../shell/inert";
import { ask, inform, withProgress } from "../shell/messages";
import { refreshed } from "../shell/pick";
import { listLine, MOST_LINES } from "../snapshots/plan-lines";
import { BUNDLES, offerTerminal, routesOf } from "./route";

type Way = Pick<SendRequest, "remote" | "file" | "allowSecrets">;

const [SEND, SHOW_ALL] = ["Send", "Show All"];

export async function send(host: Host, argument: unknown): Promise<void> {
  const chosen = await host.pickCheckpoint(argument, {
    title: "Send",
    purpose: "change-files",
    takesDefault: true,
    only: isReadable,
  });
  if (!chosen) return;
  requireTrust();
  await saveOpenNote(chosen.checkpoint);
  const target = await refreshed(chosen);
  const { open, checkpoint } = target;
  const routes = await routesOf(open);
  const removals = routes.flatMap(({ remote }) =>
    remote === null ? [] : [{ label: `$(trash) Take it off ${asLabel(remote)}`, remote, removes: true }],
  );
  const route = await vscode.window.showQuickPick([...routes, ...removals], {
    title: `Send "${asLine(checkpoint.title, 60)}"`,
    placeHolder: "Where to?",
  });
  if (!route) return;
  const { remote } = route;
  if (remote === null) {
    const defaultUri = vscode.Uri.file(join(homedir(), `${checkpoint.id.replaceAll("/", "-")}.bundle`));
    const file = await vscode.window.showSaveDialog({ defaultUri, filters: BUNDLES, title: "Send to a File" });
    return file && sendBy(target, { file: file.fsPath });
  }
  const removes = "removes" in route;
  await (removes ? takeOff(target, remote) : sendBy(target, { remote })).catch((error: unknown) =>
    offerTerminal(open, error, ["send", checkpoint.id, "--to", remote, ...(removes ? ["--remove"] : [])]),
  );
}

async function sendBy(target: Target, way: Way): Promise<void> {
  const { open, checkpoint } = target;
  const title = asLine(checkpoint.title, 80);
  try {
    const { sent, plan } = await withProgress(`Sending "${title}"`, (signal) =>
      sendCheckpoint(open.project, checkpoint, { ...way, signal, agree }),
    );
    if (sent) void inform(`Sent "${title}" to ${plan.to.name}. In the other clone, run Checkpoint: Receive.`);
  } catch (error) {
    if (!(error instanceof CheckpointError) || error.code !== "secrets-found") throw error;
    const answer = await ask(`Send "${title}" with a credential?`, asLine(error.message, 600), "Send with Credentials");
    if (answer) await sendBy(target, { ...way, allowSecrets: true });
  }
}

async function agree(plan: SendPlan): Promise<boolean> {
  const question = `Send "${asLine(plan.checkpoint.title, 80)}" to ${asLine(plan.to.name)}?`;
  const files = listLine(
    "Holds",
    filesOf(plan).map(({ path }) => path),
  );
  const lines = [summaryOf(plan), ...files, ...warningsOf(plan).map((line) => asLine(line))].slice(0, MOST_LINES);
  for (;;) {
    const answer = await ask(question, lines.join("\n"), SEND, SHOW_ALL);
    if (answer !== SHOW_ALL) return answer === SEND;
    const items = contentsOf(plan).map((line) => asLabel(line, 300));
    await vscode.window.showQuickPick(items, { title: "All That Would Leave", placeHolder: "Press Escape to go back" });
  }
}

async function takeOff({ open, checkpoint }: Target, remote: string): Promise<void> {
  const title = asLine(checkpoint.title, 80);
  const { wasThere } = await withProgress(`Taking "${title}" off ${remote}`, (signal) =>
    unsendCheckpoint(open.project, checkpoint, { remote, signal }),
  );
  void inform(wasThere ? `Took "${title}" off ${remote}.` : `"${title}" is not on ${remote}.`);
}
