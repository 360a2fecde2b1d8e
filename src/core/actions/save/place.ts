import { readFileSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CheckpointError, type Problem, writeFailure } from "../../base/errors";
import { lstatOrNull } from "../../base/files/read";
import { createFile } from "../../base/files/write";
import { maskCredentials } from "../../base/secrets/credentials";
import { momentOf } from "../../base/text/time";
import { isOurs } from "../../checkpoints/catalog";
import { keepIgnored, makeNotesFolder } from "../../checkpoints/folders";
import type { Checkpoint } from "../../checkpoints/model";
import { isMine, type People } from "../../checkpoints/owner";
import { keepOwnNotesPrivate } from "../../checkpoints/privacy";
import { deleteCheckpoints, permissionsOf } from "../../checkpoints/trash";
import { automaticFolderOf, folderFor } from "../../notes/locations";
import type { NoteDraft, NoteFile } from "../../notes/model";
import { noteNames } from "../../notes/write/names";
import { mainRootOf, type Project } from "../../project/project";
import type { NoteFormat } from "../../project/settings";

export type Placement = {
  readonly format: NoteFormat;
  readonly draft: NoteDraft;
  readonly bytes: Buffer;
  /** The notes that were there a moment ago. */
  readonly existing: readonly Checkpoint[];
  readonly people: People;
  /** Hears each name just before it is claimed. */
  readonly onClaim: (absolutePath: string) => void;
};

/** Writes a new note under the first free name. */
export async function placeNote(
  project: Project,
  placement: Placement,
): Promise<{ file: NoteFile; notices: Problem[] }> {
  const { format, draft, bytes, existing, people } = placement;
  const automatic = draft.state.automatic !== undefined;
  const root = format === "private" ? mainRootOf(project) : project.root;
  const home = folderFor(project.settings, format);
  const folder = automatic ? automaticFolderOf(project.settings) : home;
  const isNew = await makeNotesFolder(root, home);
  if (automatic) await makeNotesFolder(root, folder);
  const notices = isNew && project.repo && format !== "private" ? [privateByDefault(home)] : [];

  try {
    for (const name of namesToTry(format, draft)) {
      const path = `${folder}/${name}`;
      const absolutePath = join(root, path);
      const occupant = existing.find((each) => each.absolutePath === absolutePath);
      // Another save may have replaced it since the listing, and that note is not ours to retire.
      const isAsListed = occupant && lstatOrNull(absolutePath)?.mtimeMs === occupant.modifiedAt;
      if (isAsListed && givesWay(occupant, format, draft)) notices.push(...(await retire(project, occupant)));
      if (lstatOrNull(absolutePath)) continue;
      if (format === "private" && project.repo) await keepIgnored(project.repo.git.at(root), path);
      if (format !== "private" && !automatic) {
        const isNews = await keepOwnNotesPrivate(project, path, { existing, people });
        if (isNews) notices.push(privateByDefault(home));
      }
      placement.onClaim(absolutePath);
      if (!(await createFile(absolutePath, bytes))) continue;
      if (draft.kind === "current" && name !== "current.md") notices.push(currentKept(name));
      const inMainCheckout = root !== project.root;
      const modifiedAt = statSync(absolutePath, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      return { file: { path, absolutePath, inMainCheckout, automatic, size: bytes.length, modifiedAt }, notices };
    }
  } catch (error) {
    throw writeFailure(error, folder);
  }
  throw new CheckpointError("write-failed", `Cannot write ${folder}: no name is free.`);
}

/** Should another writer take `current.md` first, both notes are kept. */
function* namesToTry(format: NoteFormat, draft: NoteDraft): Iterable<string> {
  yield* noteNames(format, draft);
  yield* noteNames(format, { ...draft, kind: "snapshot" });
}

/** `current.md` gives way because that was asked for. A topic's note does only when it is ours, and the same work. */
function givesWay(occupant: Checkpoint, format: NoteFormat, draft: NoteDraft): boolean {
  if (!isMine(occupant)) return false;
  if (draft.kind === "current") {
    const keepsPin = draft.state.pinned && draft.state.continues === occupant.id;
    const isKept = occupant.paused || (isOurs(occupant) && occupant.pinned && !keepsPin);
    return occupant.path.endsWith("/current.md") && !isKept;
  }
  const isSameWork = occupant.title === maskCredentials(draft.title) && occupant.branch === draft.observed.branch;
  if (format !== "private" || !isSameWork || !isOurs(occupant) || occupant.paused || occupant.pinned) return false;
  // A save with no next step must not take away the only one there is.
  return draft.words.next.length > 0 || occupant.note.words.next.length === 0;
}

/** One of ours goes to the trash. Another tool's, or one that git cannot keep, stays under a name of its own. */
async function retire(project: Project, occupant: Checkpoint): Promise<Problem[]> {
  if (project.repo && isOurs(occupant)) {
    try {
      await deleteCheckpoints(project, [occupant], "replaced");
      return [];
    } catch (error) {
      if (!(error instanceof CheckpointError && error.code === "not-encrypted")) throw error;
    }
  }
  const { absolutePath, title, instant } = occupant;
  for (const name of noteNames("agent-handoff", { title, createdAt: momentOf(new Date(instant)), kind: "snapshot" })) {
    if (!(await createFile(join(dirname(absolutePath), name), readFileSync(absolutePath), permissionsOf(occupant))))
      continue;
    await rm(absolutePath);
    return [{ code: "moved-aside", message: `The note that was ${occupant.path} is now ${name}.` }];
  }
  return [];
}

function currentKept(name: string): Problem {
  const message = `current.md is pinned, paused or someone else's, so it stays and this note is ${name}.`;
  return { code: "current-kept", message };
}

function privateByDefault(folder: string): Problem {
  return {
    code: "private-by-default",
    message: `Checkpoints in ${folder} are private: git ignores them. To commit them, run checkpoint share.`,
  };
}
