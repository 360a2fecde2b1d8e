import { setTimeout as sleep } from "node:timers/promises";
import { describeFailure } from "../../base/errors";
import { readStatus, type Status } from "../../git/status";
import type { Project } from "../../project/project";
import { hookNamed } from "../agents/event-names";
import type { AgentEvent } from "../agents/payload";
import { type Answer, joinAnswers, SILENCE, toBoth } from "../agents/reply";
import { keepWork } from "./keep";
import { openOwn, projectsOf } from "./projects";
import { withoutRepeats } from "./repeats";
import type { HookTask } from "./task";
import { unlessWarned } from "./untold";

/** The limit that the set-up gives the agent, which reports an overrun as a failure. */
const AGENTS_SECONDS = 30;

/** Does what an event calls for. Work is called off early enough for an answer, which says what was not saved. */
export function perform(task: HookTask, isBriefing: boolean): Promise<Answer> {
  const { event, discards } = task;
  const limit = (hookNamed(event.agent, event.name)?.seconds ?? AGENTS_SECONDS) * 1000;
  const signal = AbortSignal.timeout(limit * 0.7);
  const work = discards.length > 0 ? protectFrom(task, signal) : followSession(task, isBriefing, signal);
  const what = discards.length > 0 ? "The work that this command discards" : "The present work";
  const late = toBoth(`${what} may not be saved: the hook ran out of time. To see what is, run: checkpoint list`);
  return Promise.race([work, sleep(limit * 0.83, late, { ref: false })]);
}

async function protectFrom(task: HookTask, signal: AbortSignal): Promise<Answer> {
  const [{ protect }, own] = await Promise.all([import("./protect"), openOwn(task.folders)]);
  return protect(task, own, signal);
}

async function followSession({ event, folders }: HookTask, isBriefing: boolean, signal: AbortSignal): Promise<Answer> {
  const { projects, refusals } = await projectsOf(folders);
  const results = await Promise.all(projects.map((project) => followIn(project, event, isBriefing, signal)));
  const named = (text: string | null, { root }: Project): string[] =>
    text ? [projects.length > 1 ? `In ${root}:\n${text}` : text] : [];
  const briefing = results.flatMap(({ briefing, project }) => named(briefing, project)).join("\n\n") || null;
  const troubles = [...refusals, ...results.flatMap(({ trouble, project }) => named(trouble, project))].join("\n");
  const warned = troubles === "" ? SILENCE : unlessWarned(event, troubles);
  return joinAnswers([{ context: withoutRepeats(event, briefing) }, warned]);
}

type Followed = { readonly project: Project; readonly briefing: string | null; readonly trouble: string | null };

/** One status serves the turn, the rolling checkpoint and the briefing. */
async function followIn(
  project: Project,
  event: AgentEvent,
  isBriefing: boolean,
  signal: AbortSignal,
): Promise<Followed> {
  const status = project.repo ? readStatus(project.repo, signal) : null;
  // First, as the briefing may be about the checkpoint that this saves.
  const trouble = status && (await keepWork(project, event, status, signal));
  return { project, trouble, briefing: isBriefing ? await briefFrom(project, event, status) : null };
}

async function briefFrom(
  project: Project,
  { session }: AgentEvent,
  status: Promise<Status> | null,
): Promise<string | null> {
  try {
    return await (await import("./brief")).brief(project, session, (await status) ?? undefined);
  } catch (error) {
    return `There is no checkpoint briefing. ${describeFailure(error)}`;
  }
}
