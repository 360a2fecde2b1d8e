import { isAtOrBelow } from "../../base/files/paths";
import { count } from "../../base/text/words";
import { listCheckpoints } from "../../checkpoints/catalog";
import { askOpenWindow } from "../../editors/window-client";
import { type Project, requireRepository } from "../../project/project";
import { lookAtPaths, rawEntryOf } from "../../snapshots/disk";
import { sessionKey } from "../../turns/folder";
import type { Sharer } from "../../turns/model";
import { noteTakeBack, takenFile } from "../../turns/taken-back";
import { saveAutomatic } from "../automatic/save";
import type { Application, ApplyOptions } from "../restore/apply";
import { planChange } from "../restore/change";
import { isEmpty, type Plan, type Planner } from "../restore/model";
import { applyChange } from "../restore/run";
import { refuseUnchangedPaths } from "./compare";
import { describeShared, nameOf, remarksOn } from "./describe";
import { type ListedFile, type ListedTurn, openTurn } from "./list";
import { type Reversal, reverse, type TurnChange } from "./reverse";

export type TakeBackRequest = {
  readonly turn: string;
  /** Also the later turns of its session. */
  readonly onward?: boolean;
  /** Files or folders, from the root. A file that is not the turn's alone is taken back only if it is named itself. */
  readonly paths?: readonly string[];
  /** The agent session that asks, whose own running turn this is then a part of. */
  readonly session?: string | null;
};

export type Skipped = { readonly path: string; readonly sharedWith: Sharer };

export type TakeBack = {
  readonly id: string;
  /** Newest first. The last is the one that was named. */
  readonly turns: readonly ListedTurn[];
  /** Completes "Take back …". */
  readonly name: string;
  readonly skipped: readonly Skipped[];
  /** What to say when the plan is empty. */
  readonly nothing: string;
  readonly planner: Planner;
  readonly apply: (options: ApplyOptions) => Promise<Application>;
};

/** Settles what is to be reversed. The plan then merges that into the files as they are, each time that it is made. */
export async function prepareTakeBack(project: Project, request: TakeBackRequest): Promise<TakeBack> {
  const { turn, later } = await openTurn(project, request.turn);
  const onward = request.onward ? later.filter((each) => sessionKey(each) === sessionKey(turn)) : [];
  const turns = [...onward, turn];
  if (request.paths) refuseUnchangedPaths(turns, request.paths);
  const chosen = request.paths && new Set(request.paths);
  const asked = turns
    .flatMap((each) => each.files.map((file) => ({ turn: each, file })))
    .filter(({ file }) => !chosen || isAtOrBelow(file.path, chosen));
  const standing = await stillStanding(project, asked);
  const isSkipped = ({ path, sharedWith }: ListedFile): boolean =>
    sharedWith === "commits" || (sharedWith !== undefined && !chosen?.has(path));
  const skipped = sharedAmong(standing.filter(({ file }) => isSkipped(file)));
  const wanted = standing.filter(({ file }) => !isSkipped(file));
  const others = later.filter((each) => !onward.includes(each));
  const reversals = await reverse(project, wanted, turn, others);

  const more = onward.length > 0 ? ` and ${count(onward.length, "later turn")}` : "";
  const cause = `take-back of ${nameOf(turn)}${turn.prompt === null ? "" : ` (${turn.id})`}${more}`;
  const change = { cause, files: reversals.map((each) => each.change), label: "before the turn" };
  const remarks = [
    ...describeShared(sharedAmong(wanted), "Reverses everyone's changes to "),
    ...describeShared(skipped, "Leaves out "),
    ...remarksOnAll(project, turns),
  ];
  const planner: Planner = async (signal) => {
    const plan = await planChange(project, { ...change, remarks }, signal);
    const isElsewhere = turn.branch !== null && plan.branch !== turn.branch;
    return isElsewhere ? { ...plan, remarks: [`It was made on the branch ${turn.branch}.`, ...plan.remarks] } : plan;
  };
  const apply = async (options: ApplyOptions): Promise<Application> => {
    const application = await applyChange(project, planner, options);
    if (application.applied) await remember(project, application.plan, reversals, request.session ?? null);
    return application;
  };
  const isDone = asked.length > 0 && standing.length === 0;
  return {
    id: turn.id,
    turns,
    name: nameOf(turn) + more,
    skipped,
    nothing: isDone ? "That has been taken back already." : ["Nothing was taken back.", ...remarks].join(" "),
    planner,
    apply,
  };
}

/** A change is reversed once, unless the file is again just as the turn left it. Twice could repeat a line. */
async function stillStanding(project: Project, changes: readonly TurnChange[]): Promise<TurnChange[]> {
  const look = lookAtPaths(project.root, []);
  const standing: TurnChange[] = [];
  for (const change of changes) {
    const { path, after, isTakenBack } = change.file;
    // That a file is absent does not show that the turn's deletion is back.
    const now = isTakenBack && after ? await rawEntryOf(requireRepository(project), look(path)) : null;
    if (!isTakenBack || (now !== null && now.id === after?.id)) standing.push(change);
  }
  return standing;
}

function sharedAmong(changes: readonly TurnChange[]): Skipped[] {
  const sharers = new Map(
    changes.flatMap(({ file: { path, sharedWith } }) => (sharedWith ? [[path, sharedWith] as const] : [])),
  );
  return [...sharers].map(([path, sharedWith]) => ({ path, sharedWith }));
}

function remarksOnAll({ settings }: Project, turns: readonly ListedTurn[]): string[] {
  return turns.flatMap((turn) => {
    const remarks = remarksOn(settings, turn);
    return turns.length > 1 && remarks.length > 0 ? [`${nameOf(turn)}: ${remarks.join(" ")}`] : remarks;
  });
}

/** The files are already right, so a mark that cannot be written is no failure. */
async function remember(
  project: Project,
  plan: Plan,
  reversals: readonly Reversal[],
  session: string | null,
): Promise<void> {
  if (isEmpty(plan)) return;
  const unmade = [...plan.leftAlone, ...plan.conflicts.filter(({ kind }) => kind !== "marked")];
  const passed = new Set(unmade.map(({ path }) => path));
  const files = reversals
    .filter(({ change }) => !passed.has(change.path))
    .map(({ turn, file }) => takenFile(turn, file));
  const written = plan.steps.flatMap(({ path, workBefore, work }) =>
    work === undefined ? [] : [{ path, before: workBefore?.id ?? null, after: work?.id ?? null }],
  );
  await noteTakeBack(project, { cause: plan.cause, files, written }, session).catch(() => {});
  await rollCheckpoint(project).catch(() => {});
}

/** A session's rolling checkpoint would otherwise miss those edits, and the next briefing advise restoring them. */
async function rollCheckpoint(project: Project): Promise<void> {
  const note = listCheckpoints(project).find(({ inMainCheckout }) => !inMainCheckout)?.note;
  if (note?.state?.automatic?.trigger !== "session") return;
  const editors = await askOpenWindow(project);
  await saveAutomatic(project, { trigger: "session", session: note.state.session, author: note.author, editors });
}

/** A take-back as programs read it, beside its plan. */
export function takeBackJson({ id, turns, skipped }: TakeBack): Record<string, unknown> {
  return { id, turns: turns.map((turn) => turn.id), skipped };
}
