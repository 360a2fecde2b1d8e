import { posix } from "node:path";
import { maskCredentials } from "../../../base/secrets/credentials";
import { describeAge } from "../../../base/text/time";
import { count, shellWord, withoutControls } from "../../../base/text/words";
import type { Checkpoint } from "../../../checkpoints/model";
import { isMine } from "../../../checkpoints/owner";
import type { Status } from "../../../git/status";
import { KnownPaths, resolveMentions } from "../../../notes/mentions";
import { mentionsInLine } from "../../../notes/read/file-mentions";
import type { Project } from "../../../project/project";
import { describeWhoseWork, whoseWork } from "../../../turns/whose";
import { textOf } from "../../finish/documents";
import { listMemory } from "../../finish/memory";
import { quoted } from "./layout";

const MOST_PAUSES = 2;
const MOST_MEMORIES_READ = 500;

export type BriefingContext = {
  readonly status: Status | null;
  /** Every checkpoint, newest first. */
  readonly all: readonly Checkpoint[];
  readonly isFromOtherBranch?: boolean;
  /** The agent session that reads it. A person has none. */
  readonly session?: string | null;
};

/** Who made the uncommitted changes, and what work is paused, other than the checkpoints that the briefing names. */
export async function describeSurroundings(
  project: Project,
  { all, status, session = null }: BriefingContext,
  named: readonly (string | null)[] = [],
): Promise<string[]> {
  const whose = status && describeWhoseWork(await whoseWork(project, status, session), project.now());
  const pauses = all.filter((each) => each.paused && !each.automatic && !named.includes(each.id) && isMine(each));
  const more = pauses.length - MOST_PAUSES;
  return [
    ...(whose ? [whose] : []),
    ...pauses.slice(0, MOST_PAUSES).map(({ title, branch, instant, id }) => {
      const when = `${branch ? `on ${branch}, ` : ""}${describeAge(instant, project.now())}`;
      return `Paused work: ${quoted(title, 80)}, ${when}. To read about it, run: checkpoint resume ${shellWord(id)}`;
    }),
    ...(more > 0 ? [`And ${count(more, "more paused checkpoint")}.`] : []),
  ].map((line) => withoutControls(maskCredentials(line)));
}

/** The memories that name any of these files, the newest first. */
export function memoriesAbout(project: Project, paths: readonly string[]): string[] {
  const known = new KnownPaths(paths);
  const names = [...new Set(paths.map((path) => posix.basename(path)))];
  const namesOne = (line: string): boolean =>
    names.some((name) => line.includes(name)) && resolveMentions(mentionsInLine(line), known, "").length > 0;
  return (paths.length > 0 ? listMemory(project) : [])
    .toReversed()
    .slice(0, MOST_MEMORIES_READ)
    .filter((memory) => [memory.description, ...textOf(memory).split("\n")].some(namesOne))
    .map(({ title, description, path }) => `> ${description || title} (${path})`);
}
