import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CheckpointError, writeFailure } from "../../base/errors";
import { requireInside, toRepoPath } from "../../base/files/paths";
import { lstatOrNull } from "../../base/files/read";
import { createFile, makeFolder } from "../../base/files/write";
import { momentOf } from "../../base/text/time";
import { keepIgnored, makeNotesFolder } from "../../checkpoints/folders";
import type { Checkpoint } from "../../checkpoints/model";
import { unchangedOnDisk } from "../../checkpoints/same-version";
import type { Survey } from "../../checkpoints/survey";
import { deleteCheckpoints, permissionsOf, removeNoteFile } from "../../checkpoints/trash";
import type { JudgedCheckpoint } from "../../freshness/model";
import { findEncrypted } from "../../git/encrypted";
import { matchIgnoreRules } from "../../git/ignored";
import type { Repository } from "../../git/repository";
import { slugOf } from "../../notes/write/names";
import type { Project } from "../../project/project";
import { sweepStore } from "../../retention/sweep";
import { archiveFolderFor, archiveRootOf } from "./archive";
import { type Lesson, lessonsOf, remember } from "./lessons";
import { memoryFolderOf } from "./memory";
import { type Plan, planOf } from "./plans";
import { renderSummary } from "./summary";
import { type WholeTask, wholeTaskOf } from "./task";

export type FinishPlan = WholeTask & {
  readonly title: string;
  /** The written checkpoints that move to the archive, oldest first. */
  readonly archived: readonly Checkpoint[];
  readonly archiveFolder: string;
  /** What may be kept as memory. People and agents pick by position, from 1. */
  readonly lessons: readonly Lesson[];
  readonly memoryFolder: string;
  readonly head: string | null;
  /** The branch that its own was merged into, also by a squash or a rebase. */
  readonly landedIn: string | null;
  /** Its branch, where that has work that HEAD lacks. */
  readonly unmerged: string | null;
};

export type FinishChoices = { readonly remember?: readonly Lesson[]; readonly outcome?: string };

export type Finished = {
  readonly summary: { readonly path: string; readonly absolutePath: string };
  readonly memories: readonly string[];
};

export function planFinish(
  project: Project,
  { all, status }: Pick<Survey, "all" | "status">,
  chosen: Checkpoint & Partial<Pick<JudgedCheckpoint, "freshness">>,
): FinishPlan {
  const task = wholeTaskOf(all, chosen);
  const { written, staying } = task;
  return {
    ...task,
    title: (written.at(-1) ?? chosen).title,
    archived: written.filter((each) => !staying.some(({ checkpoint }) => checkpoint === each)),
    archiveFolder: archiveFolderFor(project.settings, written),
    lessons: lessonsOf(written),
    memoryFolder: memoryFolderOf(project),
    head: status?.head ?? null,
    landedIn: chosen.freshness?.landedIn ?? null,
    unmerged: chosen.freshness?.verdict === "elsewhere" ? chosen.branch : null,
  };
}

/** The lessons at these positions, which count from 1. */
export function pickLessons({ lessons }: FinishPlan, positions: readonly number[] | "all"): Lesson[] {
  if (positions === "all") return [...lessons];
  return [...new Set(positions)].map((position) => {
    const lesson = lessons[position - 1];
    if (lesson) return lesson;
    const message = `There is no lesson ${position}: the task recorded ${lessons.length || "none"}.`;
    throw new CheckpointError("bad-lesson", message, "The plan of a finish lists them with their numbers.");
  });
}

/** Writes everything before it removes anything, so an interrupted finish loses nothing and can be run again. */
export async function finishTask(project: Project, plan: FinishPlan, choices: FinishChoices = {}): Promise<Finished> {
  if (unchangedOnDisk(plan.archived).length < plan.archived.length) {
    const message = "A checkpoint of this task changed after the plan was made, so nothing was done.";
    throw new CheckpointError("plan-outdated", message, "Finish the task again.");
  }
  const memories = await keepLessons(project, plan.memoryFolder, choices.remember ?? []);
  const summary = await archive(project, plan, choices.outcome?.trim() || null).catch((error: unknown) => {
    throw writeFailure(error, plan.archiveFolder);
  });
  const done = unchangedOnDisk([...plan.archived, ...plan.automatic]);
  if (project.repo) {
    await deleteCheckpoints(project, done, "finished");
    await sweepStore(project);
  } else {
    for (const checkpoint of done) await removeNoteFile(checkpoint);
  }
  return { summary, memories };
}

async function keepLessons(project: Project, folder: string, lessons: readonly Lesson[]): Promise<string[]> {
  if (lessons.length === 0) return [];
  try {
    await makeFolderBesideNotes(project, project.root, folder);
    return await remember(project.root, folder, lessons);
  } catch (error) {
    throw writeFailure(error, folder);
  }
}

async function archive(project: Project, plan: FinishPlan, outcome: string | null): Promise<Finished["summary"]> {
  const { archiveFolder, written } = plan;
  const root = archiveRootOf(project, archiveFolder);
  await makeFolderBesideNotes(project, root, archiveFolder);
  const finishedAt = project.now();
  const stem = `${momentOf(finishedAt).iso.slice(0, 10)}-${slugOf(plan.title)}`;
  const document = written.reduceRight<Plan | null>((found, each) => found ?? planOf(project, each), null);
  const facts = { ...plan, task: written, finishedAt, outcome, plan: document?.path ?? null };
  const git = project.repo?.git.at(root);
  const copies = [`${stem}.md`, `${stem}/note.md`].flatMap(
    (name) => toRepoPath(root, join(root, archiveFolder, name)) ?? [],
  );
  const needsOwnRule = project.repo && git && (await wouldExpose({ ...project.repo, root, git }, written, copies));
  const mode = written.reduce((narrowest, each) => narrowest & ((permissionsOf(each) ?? 0o666) | 0o600), 0o666);
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? stem : `${stem}-${attempt}`;
    const notes = `${archiveFolder}/${name}`;
    const path = `${notes}.md`;
    if (lstatOrNull(join(root, path))) continue;
    if (!(await (needsOwnRule ? makeNotesFolder(root, notes) : makeFolder(join(root, notes))))) continue;
    if (git && needsOwnRule) await keepIgnored(git, toRepoPath(root, join(root, path)) ?? path);
    for (const each of plan.archived) {
      await createFile(
        join(root, notes, `${each.id.replaceAll("/", "-")}.md`),
        await readFile(each.absolutePath),
        permissionsOf(each),
      );
    }
    const absolutePath = join(root, path);
    if (await createFile(absolutePath, renderSummary({ ...facts, notesFolder: name }), mode))
      return { path, absolutePath };
  }
}

/** Whether git ignores or encrypts any of the notes, and would commit in plain text a file that quotes them. */
async function wouldExpose(
  repo: Repository,
  notes: readonly Checkpoint[],
  copies: readonly string[],
): Promise<boolean> {
  const paths = [...copies, ...notes.flatMap(({ absolutePath }) => toRepoPath(repo.root, absolutePath) ?? [])];
  const [ignored, encrypted] = await Promise.all([matchIgnoreRules(repo.git, paths), findEncrypted(repo, paths)]);
  const isKeptOut = (path: string): boolean => ignored.has(path) || (ignored.size === 0 && encrypted.has(path));
  return ignored.size + encrypted.size > 0 && !copies.every(isKeptOut);
}

/** Inside the notes' folder it is as private as they are, also when this is what makes that folder. */
async function makeFolderBesideNotes({ settings }: Project, root: string, folder: string): Promise<void> {
  if (folder.startsWith(`${settings.folder}/`)) await makeNotesFolder(root, settings.folder);
  const absolute = requireInside(root, folder);
  await makeFolder(absolute);
}
