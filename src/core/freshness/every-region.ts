import { mapYielding } from "../base/yielding";
import type { Project } from "../project/project";
import { languageOf } from "./code/languages";
import type { FileFreshness, JudgedCheckpoint } from "./model";
import { regionFactsOf } from "./regions/gather";
import { linesInPlay } from "./regions/named-lines";
import { Sources } from "./regions/sources";
import { type PresentFile, readVersions, versionsOf } from "./regions/versions";
import { mayHaveRegions } from "./text-facts";

const NOWHERE = { candidates: () => [], read: () => null };

/** A verdict reads only the files that changed. This also finds the regions of the others, for those who list them. */
export async function withEveryRegion(
  { repo, settings }: Project,
  checkpoints: readonly JudgedCheckpoint[],
): Promise<JudgedCheckpoint[]> {
  if (!repo || settings.staleness === "files") return [...checkpoints];
  const toRead = new Map<FileFreshness, PresentFile>();
  for (const checkpoint of checkpoints) {
    const files = new Map(checkpoint.freshness.files.map((file) => [file.path, file]));
    for (const fingerprint of checkpoint.basis.fingerprints) {
      const { recorded } = fingerprint;
      const file = files.get(fingerprint.path);
      const isAsRecorded = file?.change === "unchanged" || (file?.change === "renamed" && file.makes === "drifted");
      if (!isAsRecorded || file.regions.length > 0 || recorded === null || !languageOf(file.path)) continue;
      if (!mayHaveRegions(checkpoint, fingerprint)) continue;
      const path = file.renamedTo ?? file.path;
      toRead.set(file, { fingerprint, path, head: recorded, working: recorded, snapshot: undefined });
    }
  }
  const sources = new Sources(repo);
  await readVersions(sources, [...toRead.values()]);
  return mapYielding(checkpoints, (checkpoint) => {
    const files = checkpoint.freshness.files.map((file) => {
      const present = toRead.get(file);
      const versions = present && versionsOf(sources, present);
      const lines = versions && linesInPlay(checkpoint, present.fingerprint);
      return lines ? { ...file, regions: regionFactsOf(versions, lines, NOWHERE)?.regions ?? [] } : file;
    });
    const { basis, freshness, checks } = checkpoint;
    return checkpoint.with({ basis, checks, freshness: { ...freshness, files } });
  });
}
