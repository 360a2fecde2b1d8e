import type { Fingerprint } from "../../notes/model";
import type { Versions } from "./compare";
import type { Sources } from "./sources";

/** A file in play, with the path that it has now and its blob ids at HEAD and on disk there. */
export type PresentFile = {
  readonly fingerprint: Fingerprint;
  readonly path: string;
  readonly head: string | null;
  readonly working: string | null;
  /** The id of the snapshot that holds its saved bytes. */
  readonly snapshot: string | undefined;
};

export async function readVersions(sources: Sources, files: readonly PresentFile[]): Promise<void> {
  await sources.read(
    files.flatMap(({ fingerprint: { base, recorded, unsaved }, path, head, working }) =>
      (working === recorded ? [base, unsaved] : [base, recorded, unsaved, head]).map((id) => [path, id] as const),
    ),
  );
  await sources.readConverted(
    files.flatMap(({ fingerprint: { path: savedAs, base, recorded }, path, working, snapshot }) => {
      const isLacking =
        recorded !== null && recorded !== base && recorded !== working && !sources.stored(path, recorded);
      return isLacking && snapshot !== undefined ? [{ snapshot, path: savedAs, id: recorded }] : [];
    }),
  );
}

/** Null when one of the texts cannot be had. */
export function versionsOf(sources: Sources, { fingerprint, path, head, working }: PresentFile): Versions | null {
  const isInGit =
    working === null || working === fingerprint.base || (working === head && head !== fingerprint.recorded);
  const present = isInGit ? sources.stored(path, working) : sources.onDisk(path);
  const textOf = (id: string | null): typeof present => (id === working ? present : sources.stored(path, id));
  const [base, recorded] = [textOf(fingerprint.base), textOf(fingerprint.recorded)];
  const saved = fingerprint.unsaved === undefined ? recorded : textOf(fingerprint.unsaved);
  // While the file is as recorded, what commits made of it is of no account.
  const committed = working === fingerprint.recorded ? base : textOf(head);
  return base && recorded && saved && committed && present
    ? { base, recorded, saved, head: committed, working: present }
    : null;
}
