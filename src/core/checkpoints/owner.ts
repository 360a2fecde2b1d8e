import { posix } from "node:path";
import type { Person } from "../notes/model";
import type { Project } from "../project/project";
import { listCheckpoints } from "./catalog";
import type { Checkpoint } from "./model";
import { filesAtHead, lastAuthorsOf, readUser } from "./people";

/** What git knows of whose notes these are. */
export type People = {
  /** Null where git has no `user.email`. */
  readonly user: Person | null;
  /** The files at HEAD in the notes' folders, each with its last author where that had to be asked and is known. */
  readonly committed: ReadonlyMap<string, Person | null>;
};

/** One that a survey or `listWithOwners` gave knows its people. Any other counts as the user's own. */
type Listed = Checkpoint & { readonly people?: People };

export const NOBODY: People = { user: null, committed: new Map() };

/** The owner that the note records; else, for a committed note, its last author. Null for an untracked one with none. */
export function ownerOf({ note, path, people, inMainCheckout }: Listed): Person | null {
  return note.state?.owner ?? (inMainCheckout ? null : people?.committed.get(path)) ?? null;
}

/** The owner, when that is somebody else than the user. */
export function otherOwnerOf(checkpoint: Listed): Person | null {
  const { people, note, path } = checkpoint;
  const owner = people && ownerOf(checkpoint);
  if (!people || !owner) return null;
  // With no address to go by, only a note that came through git and names its owner can be told to be another's.
  if (!people.user) return note.state?.owner && people.committed.has(path) ? owner : null;
  return isSamePerson(owner, people.user) ? null : owner;
}

export function isMine(checkpoint: Checkpoint): boolean {
  return otherOwnerOf(checkpoint) === null;
}

export function isSamePerson(a: Person, b: Person): boolean {
  return a.email.toLowerCase() === b.email.toLowerCase();
}

export async function readPeople({ repo, settings }: Project, all: readonly Checkpoint[]): Promise<People> {
  if (!repo) return NOBODY;
  const written = new Map(all.flatMap((each) => (each.automatic || each.inMainCheckout ? [] : [[each.path, each]])));
  const folders = new Set([settings.folder, ...Array.from(written.keys(), posix.dirname)]);
  const [user, files] = await Promise.all([readUser(repo), filesAtHead(repo, folders)]);
  const isInDoubt = (path: string): boolean =>
    path === `${settings.folder}/.gitignore` || (written.has(path) && !written.get(path)?.note.state?.owner);
  const authors = await lastAuthorsOf(repo, user ? files.filter(isInDoubt) : []);
  return { user, committed: new Map(files.map((path) => [path, authors.get(path) ?? null])) };
}

export function withPeople(all: readonly Checkpoint[], people: People): Checkpoint[] {
  return all.map((checkpoint) => checkpoint.with({ people }));
}

/** For whatever asks whose a checkpoint is, and needs no survey. */
export async function listWithOwners(project: Project): Promise<Checkpoint[]> {
  const all = listCheckpoints(project);
  return withPeople(all, await readPeople(project, all));
}
