import * as vscode from "vscode";
import { agentTitle, type ListedTurn, listTurns, marksOf, titleOf } from "../../core/actions/turns";
import { describeAge } from "../../core/base/text/time";
import { nameSome } from "../../core/base/text/words";
import type { Host, OpenProject } from "../host";
import { asLabel } from "../shell/inert";
import { inform } from "../shell/messages";
import { textField } from "../shell/pick";
import { joinFacts } from "../shell/verdicts";

export type TurnTarget = { readonly open: OpenProject; readonly id: string; readonly file?: string };

/** The turn that a command's argument names, else the user's pick. */
export async function pickTurn(host: Host, argument: unknown, title: string): Promise<TurnTarget | undefined> {
  const open = await host.pickProject(argument);
  if (!open) return undefined;
  const named = textField(argument, "turn");
  if (named !== undefined) return { open, id: named, file: textField(argument, "file") };
  const turns = await listTurns(open.project);
  if (turns.length === 0) return void inform("No turn of a coding agent has been recorded here.");
  const id = await pickAmong(open, turns, title);
  return id === undefined ? undefined : { open, id };
}

export async function pickAmong(
  { project }: OpenProject,
  turns: readonly ListedTurn[],
  title: string,
): Promise<string | undefined> {
  const items = turns.map((turn) => ({
    id: turn.id,
    label: asLabel(titleOf(turn)),
    description: asLabel(
      joinFacts(...marksOf(turn), agentTitle(turn.agent), describeAge(turn.startedAt, project.now())),
    ),
    detail: asLabel(
      nameSome(
        turn.files.map(({ path }) => path),
        5,
      ),
    ),
  }));
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true, matchOnDetail: true }))?.id;
}
