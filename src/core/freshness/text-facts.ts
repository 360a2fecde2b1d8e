import { lazy } from "../base/lazy";
import { mapYielding } from "../base/yielding";
import type { Checkpoint } from "../checkpoints/model";
import type { Fingerprint } from "../notes/model";
import type { Project } from "../project/project";
import { isSecretLikePath } from "../snapshots/leave-out";
import { UNREAD, type WorkingTree } from "../snapshots/working-tree";
import { languageOf } from "./code/languages";
import type { FileFacts } from "./facts";
import type { History } from "./history";
import { regionFactsOf, type Search } from "./regions/gather";
import { linesInPlay } from "./regions/named-lines";
import { Sources } from "./regions/sources";
import { type PresentFile, readVersions, versionsOf } from "./regions/versions";

/** How many other files are searched for a region that is gone from its own. */
const MOST_CANDIDATES = 100;

/** `files` are the facts of `fingerprints`, in the same order. */
export type ComparedNote = {
  readonly checkpoint: Checkpoint;
  readonly base: string | null | undefined;
  readonly fingerprints: readonly Fingerprint[];
  readonly files: readonly FileFacts[];
};

/** Adds what only the texts can tell to the facts of each file that differs, reading them for all notes at once. */
export async function withTextFacts<Note extends ComparedNote>(
  project: Project,
  tree: WorkingTree,
  history: History,
  notes: readonly Note[],
): Promise<Note[]> {
  const byRegions = project.settings.staleness === "regions";
  const toRead = new Map<FileFacts, PresentFile>();
  for (const { checkpoint, fingerprints, files } of notes) {
    fingerprints.forEach((fingerprint, index) => {
      const facts = files[index] as FileFacts;
      if (facts.working === facts.recorded || facts.working === UNREAD || facts.foundAt !== null) return;
      const path = (facts.head === null && facts.movedTo) || facts.path;
      const canSplit = byRegions && languageOf(path) !== null && mayHaveRegions(checkpoint, fingerprint);
      if (!canSplit && !facts.isInConflict && fingerprint.unsaved === undefined) return;
      const snapshot = checkpoint.note.state?.snapshot;
      toRead.set(facts, { fingerprint, path, snapshot, ...facts.blobs });
    });
  }
  const sources = new Sources(tree.repo);
  await readVersions(sources, [...toRead.values()]);

  const completed = ({ checkpoint, base, files }: Note): FileFacts[] =>
    files.map((facts): FileFacts => {
      const file = toRead.get(facts);
      const versions = file && versionsOf(sources, file);
      if (!file || !versions) return facts;
      const { saved, recorded, head, working } = versions;
      const lines = byRegions ? linesInPlay(checkpoint, file.fingerprint) : null;
      const isUnsavedText = (text: string): boolean => saved !== recorded && text === saved.text;
      return {
        ...facts,
        // The editor's text, which git may have given other line ends.
        unsaved: isUnsavedText(head.text) ? facts.head : isUnsavedText(working.text) ? facts.working : facts.unsaved,
        isInConflict: facts.isInConflict && !/^<{7} /m.test(recorded.text),
        inRegions: lines && regionFactsOf(versions, lines, searchFor(file, base, tree, history, sources)),
      };
    });
  const all = await mapYielding(notes, (note) => ({ ...note, files: completed(note) }));
  sources.keep();
  return all;
}

/** False for a file that was clean and is named with no line, whose text need not be read. */
export function mayHaveRegions(checkpoint: Checkpoint, file: Fingerprint): boolean {
  if (file.recorded !== file.base || file.unsaved || file.line !== undefined) return true;
  const lines = linesInPlay(checkpoint, file);
  return lines !== null && lines.named.length + lines.visible.length > 0;
}

function searchFor(
  { fingerprint, path }: PresentFile,
  base: ComparedNote["base"],
  tree: WorkingTree,
  history: History,
  sources: Sources,
): Search {
  // One commit may change thousands of files, and every note asks, so no more of them are looked at than it takes.
  const candidates = lazy(() => {
    const [language, found] = [languageOf(path), new Set<string>()];
    const committed = base === undefined ? [] : history.changedWith(base, [fingerprint.path, path]);
    for (const others of [committed, tree.changes.keys()]) {
      for (const other of others) {
        if (other !== path && languageOf(other) === language && !isSecretLikePath(other)) found.add(other);
        if (found.size === MOST_CANDIDATES) return found;
      }
    }
    return found;
  });
  return { candidates, read: (other) => sources.onDisk(other) };
}
