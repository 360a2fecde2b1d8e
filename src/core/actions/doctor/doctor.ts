import { posix } from "node:path";
import { CheckpointError } from "../../base/errors";
import { toRepoPath } from "../../base/files/paths";
import { count, formatBytes, nameSome } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { survey } from "../../checkpoints/survey";
import { matchIgnoreRules } from "../../git/ignored";
import { readIndex } from "../../git/index-entries";
import type { Repository } from "../../git/repository";
import { automaticFolderOf, PRIVATE_FOLDER } from "../../notes/locations";
import type { Project } from "../../project/project";
import type { SnapshotRef } from "../../snapshots/refs";
import { isAutoSaveOn } from "../automatic/enabled";
import { checkAgents } from "./agents";
import { type CleanupPlan, planCleanup } from "./cleanup";
import { checkFreeSpace, checkGit, checkSettings, checkWriteAccess } from "./environment";
import { type Finding, fine, problem, warning } from "./finding";
import { gitLocks } from "./leftovers";
import { describeKept, nameIn } from "./removal";
import { inspectStore, type Store, storeSize } from "./store";

/** Every check that can run does, whatever the others find. It leaves nothing changed. */
export async function runDoctor(project: Project): Promise<Finding[]> {
  const checks = [checkGit, checkSettings, checkWriteAccess, checkFreeSpace, checkRepository, checkAgents];
  const findings: Finding[] = [];
  for (const check of checks) {
    try {
      findings.push(...(await check(project)));
    } catch (error) {
      if (!(error instanceof CheckpointError)) throw error;
      findings.push(problem(error.code, error.message, error.code === "git-failed" ? "Run git fsck." : error.hint));
    }
  }
  return findings;
}

async function checkRepository(project: Project): Promise<Finding[]> {
  const { repo } = project;
  if (!repo) return [];
  const [found, store] = await Promise.all([survey(project), inspectStore(repo)]);
  const plan = await planCleanup(project, found, store);
  return [
    await describeStore(repo, store),
    ...found.notices.map(({ code, message }) => warning(code, message, "Run checkpoint prune.", "prune")),
    ...(await checkNotes(project, repo, found.all)),
    await describeAutoSave(project, found.all),
    ...checkRefs(plan),
    ...checkForks(plan),
    ...checkFiles(project, repo, plan),
  ];
}

async function describeStore(repo: Repository, store: Store): Promise<Finding> {
  const of = (kind: SnapshotRef["kind"]): number => store.refs.filter((ref) => ref.kind === kind).length;
  const parts = [count(of("saved"), "snapshot"), `${of("trash")} in the trash`, count(of("safety"), "safety snapshot")];
  return fine("store", `The store takes ${formatBytes(await storeSize(repo, store))}: ${parts.join(", ")}.`);
}

async function checkNotes(project: Project, repo: Repository, all: readonly Checkpoint[]): Promise<Finding[]> {
  // By their real paths, since git refuses to look beyond a symlink.
  const paths = all.flatMap(({ absolutePath }) => toRepoPath(repo.root, absolutePath) ?? []);
  if (paths.length === 0) return [fine("notes", "No notes.")];
  const folders = [...new Set(paths.map((path) => posix.dirname(path)))];
  const [{ entries: tracked }, ignored] = await Promise.all([
    readIndex(repo, paths),
    matchIgnoreRules(repo.git, paths),
  ]);
  const stateOf = (path: string): string =>
    tracked.has(path) ? "tracked" : ignored.has(path) ? "ignored" : "untracked";
  return folders.map((folder) => {
    const states = paths.filter((path) => posix.dirname(path) === folder).map(stateOf);
    const parts = [...new Set(states)]
      .sort()
      .map((state) => `${states.filter((each) => each === state).length} ${state}`);
    const message = `Notes in ${folder === "." ? "the root" : folder}: ${parts.join(", ")}.`;
    const isMeantPrivate = [PRIVATE_FOLDER, automaticFolderOf(project.settings)].includes(folder);
    if (!isMeantPrivate || states.every((state) => state === "ignored")) return fine("notes", message);
    const untrack = states.includes("tracked") ? `, and run git rm -r --cached ${folder}` : "";
    return warning(
      "notes",
      `${message} They are meant to stay out of git.`,
      `Put * in ${folder}/.gitignore${untrack}.`,
    );
  });
}

async function describeAutoSave(project: Project, all: readonly Checkpoint[]): Promise<Finding> {
  const off = project.settings.autoSave === "off" ? "are turned off" : "start after the first save";
  return fine("automatic", `Automatic saves in the editor ${(await isAutoSaveOn(project, all)) ? "are on" : off}.`);
}

function checkRefs({ lost, damaged, incomplete, expired, overdue }: CleanupPlan): Finding[] {
  const orphans = `${count(lost.length, "snapshot")} with no note: ${nameSome(lost.map(({ checkpoint }) => checkpoint.id))}.`;
  const keepOrDrop = "Put a note back with checkpoint recover, or let them go with checkpoint cleanup --lost.";
  const names = nameSome(damaged.map(({ name }) => name));
  const lacking = nameSome(incomplete.map(({ ref }) => ref.name));
  const past = expired.length + overdue.length;
  return orElse(fine("refs", "No orphaned refs."), [
    lost.length > 0 && warning("orphaned-refs", orphans, keepOrDrop, "cleanup"),
    damaged.length > 0 &&
      toCleanUp("damaged-refs", `${count(damaged.length, "damaged ref")}, which can make git fetch fail: ${names}.`),
    incomplete.length > 0 &&
      toCleanUp("incomplete-snapshots", `Files are missing from ${lacking}, which makes git gc fail.`),
    past > 0 && toCleanUp("past-limits", `${count(past, "snapshot")} kept past the limits.`),
  ]);
}

function checkForks({ forks, keptForks }: CleanupPlan): Finding[] {
  const names = nameSome(forks.map(({ branch, isGone }) => (isGone ? `${branch} (its folder is gone)` : branch)));
  return orElse(fine("forks", "No forks."), [
    forks.length > 0 && toCleanUp("idle-forks", `${count(forks.length, "fork")} with no work: ${names}.`),
    ...keptForks.map((fork) => fine("forks", `Keeping ${describeKept(fork)}.`)),
  ]);
}

function checkFiles(project: Project, repo: Repository, { temporary, partial }: CleanupPlan): Finding[] {
  const listed = (files: readonly string[]): string => nameSome(files.map((file) => nameIn(project, file)));
  const fromGit = gitLocks(project, repo);
  const saveAgain = "Copy what you need into a new checkpoint, then delete the file.";
  return orElse(fine("temporary-files", "No temporary files."), [
    temporary.length > 0 &&
      toCleanUp("temporary-files", `${count(temporary.length, "temporary file")}: ${listed(temporary)}.`),
    partial.length > 0 &&
      warning("partial-files", `A failed save left what was typed in ${listed(partial)}.`, saveAgain),
    fromGit.length > 0 &&
      warning("git-leftovers", `An interrupted git left ${listed(fromGit)}.`, "Delete that once no git is running."),
  ]);
}

function toCleanUp(code: string, message: string): Finding {
  return warning(code, message, "Run checkpoint cleanup.", "cleanup");
}

function orElse(none: Finding, candidates: readonly (Finding | false)[]): Finding[] {
  const findings = candidates.filter((finding) => finding !== false);
  return findings.length > 0 ? findings : [none];
}
