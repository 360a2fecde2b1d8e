import { describeFailure } from "../../base/errors";
import { isAtOrBelow, realPathOf, relativeInside } from "../../base/files/paths";
import { nameSome, shellWord } from "../../base/text/words";
import { askOpenWindow } from "../../editors/window-client";
import { findWorktreeRoot } from "../../git/repository";
import { readStatus } from "../../git/status";
import { isNotePath } from "../../notes/locations";
import { openProject, type Project, requireRepository } from "../../project/project";
import { DESTRUCTIVE_DAYS } from "../../retention/limits";
import { refuseForeignCode } from "../agents/foreign";
import type { Discard } from "../agents/shell/discards";
import { saveAutomatic } from "../automatic/save";
import type { HookEvent } from "./events";
import { keepNotes } from "./keep-notes";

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
      .map(([root, found]) => protectOne(root, found, own, event).catch(describeUnsaved)),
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
  const changed = (await readStatus(requireRepository(project))).entries.map(({ path }) => path);
  const isNote = (path: string): boolean => isNotePath(project.settings, path);
  const work = changed.filter((path) => !isNote(path));
  const notes = changed.filter((path) => isNote(path) && discards.some((discard) => reaches(discard, [path])));
  const where = own.includes(project) ? "" : ` -C ${shellWord(root)}`;
  const report = await keepWork(project, discards, work, event, where);
  const kept = await keepNotes(project, notes);
  if (kept.length > 0) report.push(`To bring back an uncommitted note (${nameSome(kept)}): checkpoint recover${where}`);
  const isSibling = where !== "" && own.some(({ repo }) => repo?.commonDir === project.repo?.commonDir);
  if (report.length > 0 && isSibling) report.push("Once that worktree is gone, leave out -C.");
  return report.join("\n") || null;
}

async function keepWork(
  project: Project,
  discards: readonly Discard[],
  work: readonly string[],
  event: HookEvent,
  where: string,
): Promise<string[]> {
  const discard =
    discards.find(({ onlyIfChanged, dropsCommits }) => dropsCommits || (!onlyIfChanged && work.length > 0)) ??
    discards.find((each) => reaches(each, work));
  if (!discard || !project.settings.snapshots) return [];
  const result = await saveAutomatic(project, {
    trigger: "destructive",
    title: `Before ${discard.label}`,
    session: event.session,
    author: event.agent,
    editors: await askOpenWindow(project),
  });
  if (result.kind === "skipped" || !result.checkpoint.note.state?.snapshot) return [];
  const [kept, mode] =
    work.length > 0
      ? ["The uncommitted work from before this command, ignored files aside, is", "--keep-edits"]
      : ["The committed files from before this command are", "--exact"];
  return [
    `${kept} kept for ${DESTRUCTIVE_DAYS} days.`,
    ...result.notices.filter(({ code }) => code !== "private-by-default").map(({ message }) => message),
    `If needed again: checkpoint restore ${shellWord(result.checkpoint.id)} ${mode}${where}`,
  ];
}

function reaches({ paths, isEverywhere }: Discard, changed: readonly string[]): boolean {
  const places = new Set(paths);
  return changed.some((path) => isEverywhere || places.has("") || isAtOrBelow(path, places));
}

function describeUnsaved(error: unknown): string {
  return `The uncommitted work could not be saved before this command. ${describeFailure(error)}`;
}
