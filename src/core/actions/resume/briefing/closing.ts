import { describeAge } from "../../../base/text/time";
import { count, nameSome, shellWord, shortCommit } from "../../../base/text/words";
import type { Checkpoint } from "../../../checkpoints/model";
import type { JudgedCheckpoint } from "../../../freshness/model";
import { missingWork } from "../../../freshness/reasons";
import { describeOperation, readOperation } from "../../../git/operation";
import { isNotePath } from "../../../notes/locations";
import type { Project } from "../../../project/project";
import { readEndedTurns } from "../../../turns/records";
import { holderOfLostWork } from "./lost-work";
import { type BriefingContext, describeSurroundings } from "./surroundings";

const MOST_PATHS_NAMED = 3;

/** The repository as it is now, and what can be done about it. */
export async function closingOf(
  project: Project,
  checkpoint: JudgedCheckpoint,
  context: BriefingContext,
): Promise<string[]> {
  const { status, all } = context;
  if (!project.repo || !status) return [];
  const { freshness, id } = checkpoint;
  const changed = status.entries.map(({ path }) => path).filter((path) => !isNotePath(project.settings, path));
  const [operation, holder, surroundings] = await Promise.all([
    readOperation(project.repo),
    holderOfLostWork(project, checkpoint, all, status),
    describeSurroundings(project, context, [id, freshness.pausedIn]),
  ]);
  const git = [
    `${status.branch ?? "detached"} ${status.head ? `at ${shortCommit(status.head)}` : "with no commits"}`,
    operation && describeOperation(operation).toLowerCase(),
    changed.length > 0 ? `${count(changed.length, "uncommitted file")} (${nameSome(changed)})` : "nothing uncommitted",
  ];
  const since = (holder ?? checkpoint).instant;
  const later = all.find((each) => each.automatic && each.instant > since && each.branch === status.branch);
  return [
    `Git now: ${git.filter(Boolean).join(", ")}.`,
    ...surroundings,
    holder && (describeDeletion(project, checkpoint, holder) ?? offerToRestore(holder, checkpoint, project.now())),
    later && `An automatic checkpoint from ${describeAge(later.instant, project.now())} has later work: ${later.id}`,
    freshness.landedIn &&
      `This work has landed in ${freshness.landedIn}. If the task is done, run: checkpoint finish ${shellWord(id)}`,
  ].filter((line) => typeof line === "string");
}

/** An agent that deleted a file most likely meant to, so it is not urged to bring it back. */
function describeDeletion(
  project: Project,
  { freshness, instant }: JudgedCheckpoint,
  holder: Checkpoint,
): string | null {
  const missing = missingWork(freshness);
  if (!project.repo || holder.paused || missing.length === 0) return null;
  const turn = readEndedTurns(project.repo, project.now().getTime()).find(
    ({ endedAt, files }) =>
      (endedAt ?? 0) >= instant && missing.every((path) => files.some((file) => file.path === path && !file.after)),
  );
  if (!turn) return null;
  const paths = missing.length <= MOST_PATHS_NAMED ? ` -- ${missing.map(shellWord).join(" ")}` : "";
  return `An agent's turn deleted ${nameSome(missing)}. Only if that was a mistake, run: checkpoint revert ${turn.id}${paths}`;
}

function offerToRestore({ id, paused, instant }: Checkpoint, briefed: Checkpoint, now: Date): string {
  const whose = id === briefed.id ? "Its snapshot" : `A later snapshot, taken ${describeAge(instant, now)},`;
  const restore = `checkpoint restore ${shellWord(id)} --keep-edits`;
  return `${whose} holds the ${paused ? "paused" : "missing"} edits. To bring them back, run: ${restore}`;
}
