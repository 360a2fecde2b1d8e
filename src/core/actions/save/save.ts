import { rmSync } from "node:fs";
import { CheckpointError, describeFailure, type Problem, throwIfCancelled } from "../../base/errors";
import { replaceFile } from "../../base/files/write";
import { momentOf } from "../../base/text/time";
import { checkpointOf, listCheckpoints, stemOf } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { NOBODY, type People, readPeople, withPeople } from "../../checkpoints/owner";
import { whileGitRuns } from "../../checkpoints/survey";
import { taskOf } from "../../checkpoints/task";
import type { EditorCapture } from "../../editors/model";
import { judgeOne } from "../../freshness/check";
import type { JudgedCheckpoint } from "../../freshness/model";
import { waitForWorkingTree } from "../../git/lock";
import type { Operation } from "../../git/operation";
import type { Status } from "../../git/status";
import { mergeChecks } from "../../notes/check-lines";
import {
  type CheckCommand,
  type FileRef,
  NO_WORDS,
  type NoteDraft,
  type SavedState,
  type Words,
} from "../../notes/model";
import { renderNote } from "../../notes/write/render";
import { type Project, requireRepository } from "../../project/project";
import type { NoteFormat } from "../../project/settings";
import { findCheckpoint } from "../../select/by-name";
import { newSnapshotId, takeSnapshot } from "../../snapshots/take";
import { opaqueEditNotices } from "../../snapshots/unsaved";
import { type ExitGuard, guardAgainstExit } from "./exit-guard";
import { filesOfTask, inheritedChecks, inheritedWords, stepsOfTask } from "./inherit";
import { observe } from "./observe";
import { keepWordsOnFailure } from "./partial";
import { placeNote } from "./place";
import { ancestorsAfter, continuesTask, defaultTitle, openTask } from "./task";
import { expiryAfter, filesNamedIn, givenWords, missingFileNotices, validChecks } from "./user-input";

/** What a save and an update share. */
export type WriteRequest = {
  readonly title?: string;
  readonly words?: Partial<Words>;
  readonly files?: readonly FileRef[];
  /** What the work waits for. Empty when it waits no more. */
  readonly blocked?: string;
  /** Commands to list as its checks. Nothing here runs them. */
  readonly checks?: readonly CheckCommand[];
  readonly author?: string | null;
  readonly session?: string | null;
  readonly pinned?: boolean;
  readonly expiresInDays?: number;
  /** Overrides the setting. */
  readonly snapshot?: boolean;
  readonly editors?: EditorCapture | null;
  /** One that the caller has just read, or begun to. */
  readonly status?: Status | Promise<Status>;
  readonly signal?: AbortSignal;
};

export type SaveRequest = WriteRequest & {
  readonly format?: NoteFormat;
  /** Write `current.md`, in place of the last one. */
  readonly current?: boolean;
  /** Names the checkpoint before it in its task; null starts a new task. Left out, the title and the goal decide. */
  readonly continues?: string | null;
  /** Leave a prompt for each of the main words that is missing. */
  readonly scaffold?: boolean;
  /** The work is about to be cleared away, so the save fails unless its snapshot is stored. */
  readonly paused?: boolean;
  readonly automatic?: SavedState["automatic"];
  /** What git has in progress, from a caller that has just asked. */
  readonly operation?: Operation | null;
};

export type SaveResult = { readonly checkpoint: JudgedCheckpoint; readonly notices: readonly Problem[] };

/** Writes a note and its snapshot. Throws a `SaveFailure`, which holds them, when typed words could not be saved. */
export async function saveCheckpoint(project: Project, request: SaveRequest = {}): Promise<SaveResult> {
  const now = project.now();
  const days = request.expiresInDays ?? project.settings.expiresInDays;
  const expiresAt = expiryAfter(now, request.pinned ? 0 : days);
  const format = formatFor(project, request);
  if (request.paused) requireRepository(project);
  const added = validChecks(project, request.checks);
  return keepWordsOnFailure(project, request.automatic ? {} : request, async () => {
    const { signal, automatic, editors = null, files = [] } = request;
    const typed = givenWords(request.words);
    const title = request.title?.trim();
    // A save in the middle of a restore would record half of it.
    if (project.repo && !request.status) await waitForWorkingTree(project.repo, signal);
    const named = [...files, ...(automatic ? [] : filesNamedIn(project, typed))];
    const asked = { editors, signal, session: request.session, operation: request.operation };
    const [first, { existing, people }] = await Promise.all([
      observe(project, { ...asked, named, status: request.status }),
      automatic ? { existing: [], people: NOBODY } : whileGitRuns(() => listWithPeople(project)),
    ]);
    const earlier = earlierInTask(project, existing, first.observed.branch, { ...request, title, words: typed });
    const task = earlier ? taskOf(existing, earlier) : [];
    const next = request.paused && !typed.next ? await stepsOfTask(project, task) : [];
    const words = { ...NO_WORDS, next, ...inheritedWords(task, { ...request, format }, typed) };
    const kept = request.paused ? await filesOfTask(project, task) : [];
    const again = { ...asked, named: [...named, ...kept], status: first.status ?? undefined };
    const { status, observed, state: seen } = kept.length > 0 ? await observe(project, again) : first;
    const checks = mergeChecks(request.scaffold ? [] : inheritedChecks(task), added);
    const wantsSnapshot = request.paused || (request.snapshot ?? project.settings.snapshots);
    const draft: NoteDraft = {
      title: title || earlier?.title || defaultTitle(words.goal, observed),
      createdAt: momentOf(now),
      expiresAt,
      author: request.author ?? null,
      kind: request.current ? "current" : "snapshot",
      folder: project.settings.folder,
      words,
      observed,
      state: {
        ...seen,
        savedAt: now.getTime(),
        snapshot: status && wantsSnapshot ? newSnapshotId() : undefined,
        continues: earlier?.id,
        ancestors: ancestorsAfter(earlier),
        // Without the field, a note that never expires counts as pinned.
        pinned: expiresAt === "never" ? request.pinned === true : undefined,
        paused: request.paused || undefined,
        session: request.session ?? undefined,
        owner: people.user ?? undefined,
        checks: checks.length > 0 ? checks : undefined,
        automatic,
      },
    };
    throwIfCancelled(signal);
    const guard = guardAgainstExit(automatic ? draft.state.snapshot : undefined);
    return write(project, { request, format, draft, status, existing, people, guard }).finally(guard.release);
  });
}

async function listWithPeople(project: Project): Promise<{ existing: Checkpoint[]; people: People }> {
  const all = listCheckpoints(project);
  const people = await readPeople(project, all);
  return { existing: withPeople(all, people), people };
}

type Prepared = {
  readonly request: SaveRequest;
  readonly format: NoteFormat;
  readonly draft: NoteDraft;
  readonly status: Status | null;
  readonly existing: readonly Checkpoint[];
  readonly people: People;
  readonly guard: ExitGuard;
};

/** The note goes first: its name is settled only by creating it, and the snapshot records that name. */
async function write(project: Project, prepared: Prepared): Promise<SaveResult> {
  const { request, format, draft, status, existing, people, guard } = prepared;
  const rendered = renderNote(format, draft, { scaffold: request.scaffold });
  let bytes = Buffer.from(rendered.text);
  const { file, notices } = await placeNote(project, { format, draft, bytes, existing, people, onClaim: guard.watch });
  notices.push(...rendered.notices, ...missingFileNotices(project, request.files ?? []));
  const id = draft.state.snapshot;
  if (id !== undefined && status) {
    try {
      const [note, unsaved] = [{ path: file.path, bytes }, request.editors?.unsaved ?? []];
      notices.push(...(await takeSnapshot(project, { id, status, unsaved, note, signal: request.signal })).notices);
      notices.push(...opaqueEditNotices(request.editors));
    } catch (error) {
      // These exist for their snapshot's sake. Any other note is worth keeping alone.
      if (request.paused || request.automatic || request.signal?.aborted) {
        rmSync(file.absolutePath, { force: true });
        throw error;
      }
      const alone = { ...draft, state: { ...draft.state, snapshot: undefined } };
      bytes = Buffer.from(renderNote(format, alone, { scaffold: request.scaffold }).text);
      // If this fails too, the note names a snapshot that is not there, which costs it only that part.
      await replaceFile(file.absolutePath, bytes).catch(() => {});
      notices.push(snapshotFailed(error));
    }
  }
  guard.release();
  if (project.whyNoRepo) {
    const message = `${project.whyNoRepo.message} The note has no snapshot, and cannot be checked against HEAD.`;
    notices.push({ code: project.whyNoRepo.code, message });
  }
  const stem = stemOf(file.path);
  const isTaken = existing.some(
    ({ path, absolutePath }) => stemOf(path) === stem && absolutePath !== file.absolutePath,
  );
  const listed = isTaken ? listCheckpoints(project).find((each) => each.absolutePath === file.absolutePath) : undefined;
  return { checkpoint: await judgeOne(project, listed ?? checkpointOf(file, bytes), status), notices };
}

export function snapshotFailed(error: unknown): Problem {
  return { code: "snapshot-failed", message: `The note is saved, but its snapshot is not. ${describeFailure(error)}` };
}

function formatFor({ settings }: Project, { format, current, automatic }: SaveRequest): NoteFormat {
  if (!current && !automatic) return format ?? settings.format;
  if (format === undefined || format === "agent-handoff") return "agent-handoff";
  const what = current ? "current.md" : "An automatic checkpoint";
  throw new CheckpointError("bad-format", `${what} is always in the agent-handoff format.`, "Leave out the format.");
}

function earlierInTask(
  project: Project,
  existing: readonly Checkpoint[],
  branch: string | null,
  { continues, title, words, session, automatic, paused }: SaveRequest,
): Checkpoint | null {
  if (continues === null || automatic) return null;
  if (continues !== undefined) return findCheckpoint(project, existing, continues);
  const latest = openTask(project, existing, branch, session);
  // A pause's title names the occasion. The work that it puts away is the task's all the same.
  return latest && (paused || continuesTask(latest, { title, goal: words?.goal, session })) ? latest : null;
}
