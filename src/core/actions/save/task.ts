import { posix } from "node:path";
import { maskCredentials } from "../../base/secrets/credentials";
import { nameSome, oneLine, shorten } from "../../base/text/words";
import { isOurs } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { isMine } from "../../checkpoints/owner";
import type { Observations } from "../../notes/model";
import type { Project } from "../../project/project";
import { defaultCheckpoint } from "../../select/rule";

export type Intent = { readonly title?: string; readonly goal?: string | null; readonly session?: string | null };

/** The checkpoint whose task a save would continue if it were given no new title or goal. */
export function openTask<C extends Checkpoint>(
  project: Project,
  all: readonly C[],
  branch: string | null,
  session?: string | null,
): C | null {
  const latest = defaultCheckpoint(all, branch, { purpose: "rewrite-note", session });
  if (!latest || !isOurs(latest) || !isMine(latest) || latest.paused) return null;
  const { expiresAt } = latest.note;
  const hasExpired = expiresAt !== null && expiresAt !== "never" && expiresAt.instant <= project.now().getTime();
  return hasExpired ? null : latest;
}

export function continuesTask(latest: Checkpoint, { title, goal, session }: Intent): boolean {
  const isSame = (given: string | null | undefined, known: string | null | undefined): boolean =>
    !!given && !!known && oneLine(maskCredentials(given)).toLowerCase() === oneLine(known).toLowerCase();
  const { words, state } = latest.note;
  if (!title && !goal) return true;
  return isSame(title, latest.title) || isSame(goal, words.goal) || (!goal && isSame(session, state?.session));
}

const MOST_ANCESTORS = 8;

/** The `ancestors` of a checkpoint that continues this one. */
export function ancestorsAfter(earlier: Checkpoint | null): string[] | undefined {
  const { continues, ancestors = [] } = earlier?.note.state ?? {};
  return continues === undefined ? undefined : [...new Set([continues, ...ancestors])].slice(0, MOST_ANCESTORS);
}

/** For a save that was given none. */
export function defaultTitle(goal: string | null, { files, branch }: Observations): string {
  // Masked first, since half of a credential is no longer recognised.
  if (goal) return shorten(oneLine(maskCredentials(goal)), 72);
  const names = [...new Set(files.map(({ path }) => posix.basename(path)))];
  return names.length > 0 || branch ? `Work on ${nameSome(names, 2) || branch}` : "Checkpoint";
}
