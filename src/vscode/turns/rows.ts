import { posix } from "node:path";
import type * as vscode from "vscode";
import {
  agentTitle,
  changeOf,
  describeFile,
  isTakenBack,
  type ListedFile,
  type ListedTurn,
  marksOf,
  marksOfFile,
  remarksOn,
  SHARERS,
  titleOf,
} from "../../core/actions/turns";
import { describeAge } from "../../core/base/text/time";
import { count, nameSome } from "../../core/base/text/words";
import { sessionKey } from "../../core/turns/folder";
import type { OpenProject } from "../host";
import { nameAmong } from "../shell/project-names";
import { textTooltip } from "../shell/tooltip";
import { joinFacts } from "../shell/verdicts";
import { briefAge, itemOf, type Look, paged, type Row } from "../tree/row";

/** How a command's argument names a turn, or one of its files. */
export type TurnRef = { readonly root: string; readonly turn: string; readonly file?: string };

type Listing = { readonly open: OpenProject; readonly turns: readonly ListedTurn[] };
type Session = Listing & { readonly id: string; readonly latest: ListedTurn };

const FILE_ICONS = { added: "diff-added", deleted: "diff-removed", modified: "diff-modified" } as const;
const FADED = "disabledForeground";

/** A row for each session, the one that was last at work first and open. */
export function sessionRows(listings: readonly Listing[]): Row[] {
  const roots = listings.map(({ open }) => open.project.root);
  const sessions = listings.flatMap(sessionsOf).sort((a, b) => b.latest.startedAt - a.latest.startedAt);
  return paged("", "sessions", sessions, (session) => sessionRow(session, session !== sessions[0], roots));
}

function sessionsOf({ open, turns }: Listing): Session[] {
  const sessions = new Map<string, Session & { turns: ListedTurn[] }>();
  for (const turn of turns) {
    const id = `${open.project.root}/${sessionKey(turn)}`;
    const session = sessions.get(id) ?? { id, open, latest: turn, turns: [] };
    session.turns.push(turn);
    sessions.set(id, session);
  }
  return [...sessions.values()];
}

function sessionRow({ id, open, latest, turns }: Session, folded: boolean, roots: readonly string[]): Row {
  const { root, now } = open.project;
  const first = turns.at(-1) ?? latest;
  const item = itemOf({
    id,
    label: agentTitle(latest.agent),
    description: joinFacts(
      roots.length > 1 && nameAmong(root, roots),
      count(turns.length, "turn"),
      briefAge(latest.startedAt, now()),
    ),
    folded: folded && !latest.isRunning,
  });
  const tooltip = (): vscode.MarkdownString =>
    textTooltip(
      `Began ${describeAge(first.startedAt, now())}${first.prompt === null ? "." : ` with: ${first.prompt}`}`,
      latest.session && `Session ${latest.session}`,
    );
  return {
    root,
    item,
    tooltip,
    children: () => paged(root, id, turns, (turn) => turnRow(open, turn, turn !== latest)),
  };
}

function turnRow(open: OpenProject, turn: ListedTurn, isFollowed: boolean): Row & TurnRef {
  const { root, now, settings } = open.project;
  const { files, startedAt } = turn;
  const ref = { root, turn: turn.id };
  const id = `${root}/${turn.id}`;
  const marks = marksOf(turn);
  const item = itemOf({
    id,
    label: titleOf(turn),
    description: joinFacts(...marks, count(files.length, "file"), !turn.isRunning && briefAge(startedAt, now())),
    ...iconOf(turn),
    traits: ["turn", files.some(canTakeBack) && !isTakenBack(turn) && "standing", isFollowed && "followed"],
    folded: files.length > 0 ? true : undefined,
    click: ["checkpoints.showTurn", ref],
  });
  const tooltip = (): vscode.MarkdownString =>
    textTooltip(
      titleOf(turn),
      nameSome(files.map(describeFile), 8),
      ...remarksOn(settings, turn),
      joinFacts(agentTitle(turn.agent), describeAge(startedAt, now()), turn.branch, turn.id),
    );
  return { ...ref, item, tooltip, children: () => paged(root, id, files, (file) => fileRow(ref, file)) };
}

/** A long prompt leaves no room for the description, so the icon says what matters most. */
function iconOf(turn: ListedTurn): Pick<Look, "icon" | "color"> {
  if (turn.isRunning) return { icon: "loading~spin" };
  if (isTakenBack(turn)) return { icon: "discard", color: FADED };
  return { icon: turn.files.some(({ sharedWith }) => sharedWith) ? "comment-discussion" : "comment" };
}

function fileRow(turn: TurnRef, file: ListedFile): Row & TurnRef {
  const { path, sharedWith } = file;
  const ref = { ...turn, file: path };
  const change = changeOf(file);
  const item = itemOf({
    id: `${turn.root}/${turn.turn}/file/${path}`,
    label: posix.basename(path),
    description: joinFacts(...marksOfFile(file), path.includes("/") && posix.dirname(path)),
    icon: FILE_ICONS[change],
    color: file.isTakenBack ? FADED : undefined,
    spoken: change,
    traits: ["turnFile", canTakeBack(file) && "standing"],
    click: ["checkpoints.showTurn", ref],
  });
  const why = sharedWith && `Taking the turn back leaves this file out, as it was ${SHARERS[sharedWith].reason}.`;
  return { ...ref, item, tooltip: () => textTooltip(joinFacts(path, change), why) };
}

function canTakeBack(file: ListedFile): boolean {
  return !file.isTakenBack && file.sharedWith !== "commits";
}
