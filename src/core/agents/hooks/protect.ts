import { saveAutomatic } from "../../automatic/save";
import { CheckpointError, messageOf } from "../../errors";
import { realPathOf, relativeInside } from "../../files/paths";
import { findWorktreeRoot } from "../../git/repository";
import { readStatus } from "../../git/status";
import { DESTRUCTIVE_DAYS } from "../../history/retention";
import { openProject, type Project, requireRepository } from "../../project";
import { isAtOrBelow } from "../../snapshots/disk";
import { shellWord } from "../../text/words";
import { refuseForeignCode } from "../foreign";
import type { Discard } from "../shell/discards";
import { askOpenWindow } from "../window";
import type { HookEvent } from "./events";

const MOST_REPOSITORIES = 8;

/** Takes a checkpoint in each repository that the command reaches, and tells the agent how to get the work back. */
export async function protect(
  own: readonly Project[],
  event: HookEvent,
  discards: readonly Discard[],
): Promise<string | null> {
  const reached = new Map<string, Discard[]>();
  for (const discard of discards) {
    for (const path of new Set(discard.paths)) {
      const real = realPathOf(path);
      const root = findWorktreeRoot(real);
      if (root === null) continue;
      if (!reached.has(root)) reached.set(root, []);
      reached.get(root)?.push({ ...discard, paths: [relativeInside(root, real) ?? ""] });
    }
  }
  const reports = await Promise.all(
    [...reached]
      .slice(0, MOST_REPOSITORIES)
      .map(([root, found]) => protectOne(root, found, own, event).catch(describeFailure)),
  );
  return reports.filter((report) => report !== null).join("\n") || null;
}

async function protectOne(
  root: string,
  discards: readonly Discard[],
  own: readonly Project[],
  event: HookEvent,
): Promise<string | null> {
  const project = own.find((each) => each.root === root) ?? (await openProject(root));
  await refuseForeignCode(project, own);
  const discard = discards.find(({ onlyIfChanged }) => !onlyIfChanged) ?? (await touchingChanges(project, discards));
  if (!discard) return null;
  const result = await saveAutomatic(project, {
    trigger: "destructive",
    title: `Before ${discard.label}`,
    session: event.session,
    author: event.agent,
    editors: await askOpenWindow(project),
  });
  if (result.kind === "skipped" || !result.checkpoint.note.state?.snapshot) return null;
  const where = own.includes(project) ? "" : ` -C ${shellWord(root)}`;
  return [
    `The uncommitted work from before this command, ignored files aside, is kept for ${DESTRUCTIVE_DAYS} days.`,
    ...result.notices.filter(({ code }) => code !== "private-by-default").map(({ message }) => message),
    `If it is needed again: checkpoint restore ${shellWord(result.checkpoint.id)} --keep-edits${where}`,
  ].join(" ");
}

async function touchingChanges(project: Project, discards: readonly Discard[]): Promise<Discard | undefined> {
  const { entries } = await readStatus(requireRepository(project));
  const places = new Set(discards.flatMap(({ paths }) => paths));
  const changed = entries.find(({ path }) => places.has("") || isAtOrBelow(path, places));
  return changed && discards.find(({ paths }) => paths.includes("") || isAtOrBelow(changed.path, new Set(paths)));
}

function describeFailure(error: unknown): string {
  const hint = error instanceof CheckpointError && error.hint ? ` ${error.hint}` : "";
  return `The uncommitted work could not be saved before this command. ${messageOf(error)}${hint}`;
}
