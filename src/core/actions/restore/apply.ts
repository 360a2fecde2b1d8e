import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { CheckpointError, messageOf, throwIfCancelled, writeFailure } from "../../base/errors";
import { filesIn } from "../../base/files/read";
import { stateFolderOf, WORKING_TREE_LOCK, waitForWorkingTree, withLock } from "../../git/lock";
import type { Repository } from "../../git/repository";
import { type Project, requireRepository } from "../../project/project";
import { requireStaged } from "../../snapshots/blobs";
import { type Scratch, withScratch } from "../../snapshots/content";
import { lookAtPaths } from "../../snapshots/disk";
import { type HeadSwitch, stagedEntries } from "../../snapshots/manifest";
import { dropRefs } from "../../snapshots/refs";
import { moveHead, reversed } from "./head-move";
import { isEmpty, type Plan, type Planner } from "./model";
import { takeSafetySnapshot } from "./safety";
import { isAsFound, writeFiles } from "./write-files";
import { waitForIndex, writeIndex } from "./write-index";
import { editorsAsPlanned, writeTexts } from "./write-texts";

export type Progress = {
  /** It cancels up to the first write. From then on the operation finishes, which is quick. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (message: string) => void;
};

export type ApplyOptions = Progress & {
  /** The plan that the user saw. Absent when they agreed to whatever it turns out to be. */
  readonly agreed?: Plan;
};

/** When `applied` is false nothing was changed, and `plan` is the new plan to ask about. */
export type Application = { readonly applied: boolean; readonly plan: Plan };

const STAGING = "staging-";
const ATTEMPTS = 3;

/** A plan to show, made while no other operation is half-way. */
export async function previewPlan(project: Project, planner: Planner, signal?: AbortSignal): Promise<Plan> {
  await waitForWorkingTree(requireRepository(project), signal);
  return planner(signal);
}

/** The one function that changes working files and unsaved text: it locks, plans again, takes the safety snapshot, rechecks and writes. */
export function applyPlan(project: Project, planner: Planner, options: ApplyOptions = {}): Promise<Application> {
  const repo = requireRepository(project);
  const { agreed, signal, onProgress } = options;
  const run = async (): Promise<Application> => {
    await removeAbandonedStaging(repo);
    onProgress?.("Checking the files");
    const plan = await planner(signal);
    if (agreed && !isSamePlan(agreed, plan)) return { applied: false, plan };
    if (plan.move?.isFirst) return switchFirst(project, planner, plan.move, plan, options);
    return write(project, planner, plan, options);
  };
  return withLock(repo, WORKING_TREE_LOCK, run, signal).catch((error: unknown) => {
    throw writeFailure(error, "the files");
  });
}

/** Git changes the files of a switch. What is left to do is then planned on the real result. */
async function switchFirst(
  project: Project,
  planner: Planner,
  move: HeadSwitch,
  { remarks }: Plan,
  progress: Progress,
): Promise<Application> {
  const repo = requireRepository(project);
  throwIfCancelled(progress.signal);
  await moveHead(repo, move);
  const rest: Planner = async () => ({ ...(await planner()), move, remarks });
  try {
    return await write(project, rest, await rest(), { onProgress: progress.onProgress });
  } catch (error) {
    if (!(error instanceof CheckpointError && error.code === "interrupted")) await moveHead(repo, reversed(move));
    throw error;
  }
}

/** Plans again whenever a file changes under it. */
async function write(project: Project, planner: Planner, first: Plan, options: ApplyOptions): Promise<Application> {
  const repo = requireRepository(project);
  const { agreed, signal } = options;
  const prefix = join(stateFolderOf(repo), STAGING);
  for (let [plan, attempt] = [first, 1]; attempt <= ATTEMPTS; attempt++) {
    const done =
      isEmpty(plan) ||
      (await withScratch(repo, (scratch) => carryOut(project, plan, scratch, options), { prefix, signal }));
    if (done) return { applied: true, plan };
    plan = await planner(signal);
    if (agreed && !isSamePlan(agreed, plan)) return { applied: false, plan };
  }
  throw new CheckpointError(
    "files-changing",
    "No file was changed, because another program keeps writing to them.",
    "Stop it, or wait for it, and try again.",
  );
}

/** Whether two plans would do the same to the same files. */
export function isSamePlan(a: Plan, b: Plan): boolean {
  const essence = ({ head, move, steps, texts, conflicts }: Plan): string =>
    JSON.stringify([
      head,
      move,
      conflicts,
      texts,
      steps.map(({ path, work, staged, workBefore, stagedBefore }) => ({
        path,
        work: work && [work.mode, work.id],
        staged,
        workBefore,
        stagedBefore,
      })),
    ]);
  return essence(a) === essence(b);
}

/** False when a file changed after the plan was made; nothing has been written then. */
async function carryOut(
  project: Project,
  plan: Plan,
  scratch: Scratch,
  { signal, onProgress }: Progress,
): Promise<boolean> {
  const { repo } = scratch;
  const onDisk = plan.steps.filter(({ work }) => work !== undefined);
  const isUnchanged = (): boolean => {
    const look = lookAtPaths(
      repo.root,
      onDisk.map(({ path }) => path),
    );
    return onDisk.every(({ path, found }) => isAsFound(found, look(path)));
  };
  onProgress?.("Preparing the files");
  const ready = await scratch.write(plan.steps.flatMap(({ path, work }) => (work ? [{ path, content: work }] : [])));
  await requireStaged(
    repo,
    plan.steps.flatMap(({ staged, stagedBytes }) => (stagedBytes ? [] : stagedEntries(staged))),
  );
  await waitForIndex(repo);
  if (!isUnchanged()) return false;

  onProgress?.("Taking a safety snapshot");
  const safety = await takeSafetySnapshot(project, plan, ready, signal);
  if (safety === null) return false;
  const editors = plan.texts.length > 0 ? await editorsAsPlanned(project, plan.texts) : undefined;
  if (signal?.aborted || editors === null || !isUnchanged()) {
    await dropRefs(repo, [{ name: safety }]);
    throwIfCancelled(signal);
    return false;
  }
  try {
    let written = 0;
    await writeFiles(repo, plan.steps, ready, () => {
      if (++written % 100 === 0) onProgress?.(`Writing file ${written} of ${onDisk.length}`);
    });
    await writeIndex(scratch, plan.steps);
    if (plan.move?.isFirst === false) await moveHead(repo, plan.move);
    if (editors) await writeTexts(editors, plan.texts);
    return true;
  } catch (error) {
    throw new CheckpointError(
      "interrupted",
      `The ${plan.cause} stopped half-way: ${messageOf(error).replace(/\.$/, "")}.`,
      "Nothing is lost. Undo it to return to the state before, or remove the cause and run it again.",
      { cause: error },
    );
  }
}

async function removeAbandonedStaging(repo: Repository): Promise<void> {
  const abandoned = filesIn(stateFolderOf(repo)).filter((folder) => basename(folder).startsWith(STAGING));
  for (const folder of abandoned) await rm(folder, { recursive: true, force: true });
}
