import { rm } from "node:fs/promises";
import { CheckpointError, describeFailure, type Problem, throwIfCancelled } from "../../base/errors";
import { replaceFile } from "../../base/files/write";
import { momentOf } from "../../base/text/time";
import { checkpointOf, listCheckpoints, stemOf } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { whileGitRuns } from "../../checkpoints/survey";
import type { EditorCapture } from "../../editors/model";
import { judgeOne } from "../../freshness/check";
import type { JudgedCheckpoint } from "../../freshness/model";
import { waitForWorkingTree } from "../../git/lock";
import type { Status } from "../../git/status";
import { type FileRef, NO_WORDS, type NoteDraft, type SavedState, type Words } from "../../notes/model";
import { renderNote } from "../../notes/write/render";
import { type Project, requireRepository } from "../../project/project";
import type { NoteFormat } from "../../project/settings";
import { findCheckpoint } from "../../select/by-name";
import { newSnapshotId, takeSnapshot } from "../../snapshots/take";
import { observe } from "./observe";
import { keepWordsOnFailure } from "./partial";
import { placeNote } from "./place";
import { ancestorsAfter, continuesTask, defaultTitle, inheritedWords, openTask } from "./task";
import { expiryAfter, filesNamedIn, givenWords, missingFileNotices } from "./user-input";

/** What a save and an update share. */
export type WriteRequest = {
  readonly title?: string;
  readonly words?: Partial<Words>;
  readonly files?: readonly FileRef[];
  readonly author?: string | null;
  readonly session?: string | null;
  readonly pinned?: boolean;
  readonly expiresInDays?: number;
  /** Overrides the setting. */
  readonly snapshot?: boolean;
  readonly editors?: EditorCapture | null;
  /** One that the caller has just read. */
  readonly status?: Status;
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
};

export type SaveResult = { readonly checkpoint: JudgedCheckpoint; readonly notices: readonly Problem[] };

/** Writes a note and its snapshot. Throws a `SaveFailure`, which holds them, when typed words could not be saved. */
export async function saveCheckpoint(project: Project, request: SaveRequest = {}): Promise<SaveResult> {
  const now = project.now();
  const days = request.expiresInDays ?? project.settings.expiresInDays;
  const expiresAt = expiryAfter(now, request.pinned ? 0 : days);
  const format = formatFor(project, request);
  if (request.paused) requireRepository(project);
  return keepWordsOnFailure(project, request.automatic ? {} : request, async () => {
    const { signal, automatic, editors = null, files = [] } = request;
    const typed = givenWords(request.words);
    const title = request.title?.trim();
    // A save in the middle of a restore would record half of it.
    if (project.repo && !request.status) await waitForWorkingTree(project.repo, signal);
    const named = [...files, ...(automatic ? [] : filesNamedIn(project, typed))];
    const [{ status, observed, state: seen }, existing] = await Promise.all([
      observe(project, { named, editors, status: request.status, signal }),
      whileGitRuns(() => (automatic ? [] : listCheckpoints(project))),
    ]);
    const earlier = earlierInTask(project, existing, observed.branch, { ...request, title, words: typed });
    const words = { ...NO_WORDS, ...inheritedWords(existing, earlier, { format, current: request.current }, typed) };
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
        automatic,
      },
    };
    throwIfCancelled(signal);
    return write(project, { request, format, draft, status, existing });
  });
}

type Prepared = {
  readonly request: SaveRequest;
  readonly format: NoteFormat;
  readonly draft: NoteDraft;
  readonly status: Status | null;
  readonly existing: readonly Checkpoint[];
};

/** The note goes first: its name is settled only by creating it, and the snapshot records that name. */
async function write(project: Project, { request, format, draft, status, existing }: Prepared): Promise<SaveResult> {
  const rendered = renderNote(format, draft, { scaffold: request.scaffold });
  let bytes = Buffer.from(rendered.text);
  const { file, notices } = await placeNote(project, { format, draft, bytes, existing });
  notices.push(...rendered.notices, ...missingFileNotices(project, request.files ?? []));
  const id = draft.state.snapshot;
  if (id !== undefined && status) {
    try {
      const [note, unsaved] = [{ path: file.path, bytes }, request.editors?.unsaved ?? []];
      notices.push(...(await takeSnapshot(project, { id, status, unsaved, note, signal: request.signal })).notices);
    } catch (error) {
      // These exist for their snapshot's sake. Any other note is worth keeping alone.
      if (request.paused || request.automatic || request.signal?.aborted) {
        await rm(file.absolutePath, { force: true });
        throw error;
      }
      const alone = { ...draft, state: { ...draft.state, snapshot: undefined } };
      bytes = Buffer.from(renderNote(format, alone, { scaffold: request.scaffold }).text);
      // If this fails too, the note names a snapshot that is not there, which costs it only that part.
      await replaceFile(file.absolutePath, bytes).catch(() => {});
      notices.push(snapshotFailed(error));
    }
  }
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
  { continues, title, words, session, automatic }: SaveRequest,
): Checkpoint | null {
  if (continues === null || automatic) return null;
  if (continues !== undefined) return findCheckpoint(project, existing, continues);
  const latest = openTask(project, existing, branch, session);
  return latest && continuesTask(latest, { title, goal: words?.goal, session }) ? latest : null;
}
