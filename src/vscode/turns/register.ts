import type { Host } from "../host";
import type { Workspace } from "../shell/workspace";
import { pickTurn, type TurnTarget } from "./pick";
import { showFileTurns, showTurn } from "./show";
import { takeBack } from "./take-back";
import { reportUserEdits } from "./user-edits";
import { TurnsView } from "./view";

export function registerTurns(host: Host, workspace: Workspace): void {
  const turnCommand = (name: string, title: string, run: (target: TurnTarget) => Promise<void>): void =>
    host.command(name, async (argument) => {
      const target = await pickTurn(host, argument, title);
      if (target) await run(target);
    });
  host.context.subscriptions.push(new TurnsView(host, workspace), reportUserEdits(host));
  turnCommand("showTurn", "Show Turn", showTurn);
  turnCommand("takeBack", "Take Back", (target) => takeBack(host, target, false));
  turnCommand("takeBackOnward", "Take Back with Later Turns", (target) => takeBack(host, target, true));
  host.command("showFileTurns", (argument) => showFileTurns(host, argument));
}
