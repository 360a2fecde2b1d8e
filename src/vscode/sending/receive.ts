import * as vscode from "vscode";
import { type Offer, type ReceiveRequest, receiveCheckpoints } from "../../core/actions/send";
import { cancelled } from "../../core/base/errors";
import { describeAge } from "../../core/base/text/time";
import { count } from "../../core/base/text/words";
import { isSamePerson } from "../../core/checkpoints/owner";
import { readUser } from "../../core/checkpoints/people";
import { requireRepository } from "../../core/project/project";
import type { OpenProject } from "../host";
import { requireTrust } from "../shell/editing";
import { asLabel, asLine } from "../shell/inert";
import { inform, showNotices, withProgress } from "../shell/messages";
import { joinFacts } from "../shell/verdicts";
import { BUNDLES, offerTerminal, routesOf } from "./route";

export async function receive(open: OpenProject): Promise<void> {
  requireTrust();
  const route = await vscode.window.showQuickPick(routesOf(open), { title: "Receive", placeHolder: "Where from?" });
  if (!route) return;
  const { remote } = route;
  if (remote !== null) {
    return receiveFrom(open, { remote, choose: (offers) => choose(open, offers) }).catch((error: unknown) =>
      offerTerminal(open, error, ["receive", "--from", remote]),
    );
  }
  const [file] = (await vscode.window.showOpenDialog({ filters: BUNDLES, title: "Receive from a File" })) ?? [];
  if (file) await receiveFrom(open, { file: file.fsPath });
}

async function receiveFrom(open: OpenProject, request: ReceiveRequest): Promise<void> {
  const { source, added, notices } = await withProgress("Receiving", (signal) =>
    receiveCheckpoints(open.project, { ...request, signal }),
  );
  await open.refresh();
  showNotices(notices);
  const [newest] = added;
  if (!newest) return void inform(`Nothing new came from ${source}.`);
  const others = added.length > 1 ? ` and ${count(added.length - 1, "other")}` : "";
  void inform(`Received "${asLine(newest.title, 80)}"${others}.`, "Resume").then(
    (answer) =>
      answer && vscode.commands.executeCommand("checkpoints.resume", { root: open.project.root, path: newest.path }),
  );
}

/** The user's own are taken without a question. It comes only when somebody else's wait too. */
async function choose({ project }: OpenProject, offers: readonly Offer[]): Promise<readonly Offer[]> {
  const user = await readUser(requireRepository(project));
  const items = offers
    .filter(({ isHere }) => !isHere)
    .map((offer) => ({
      label: asLabel(offer.checkpoint.title),
      description: asLabel(
        joinFacts(offer.sender.name, describeAge(offer.sentAt, project.now()), offer.checkpoint.branch),
      ),
      picked: user !== null && isSamePerson(offer.sender, user),
      offer,
    }));
  const chosen = items.every(({ picked }) => picked)
    ? items
    : await vscode.window.showQuickPick(items, {
        title: "Receive",
        placeHolder: "Choose the checkpoints to add",
        canPickMany: true,
        matchOnDescription: true,
      });
  if (!chosen) throw cancelled();
  return chosen.map(({ offer }) => offer);
}
