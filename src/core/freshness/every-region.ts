import type { Project } from "../project/project";
import { languageOf } from "./code/languages";
import type { JudgedCheckpoint } from "./model";
import { regionFactsOf } from "./regions/gather";
import { linesInPlay } from "./regions/named-lines";
import { Sources } from "./regions/sources";
import { readVersions, versionsOf } from "./regions/versions";
import { mayHaveRegions } from "./text-facts";

const NOWHERE = { candidates: () => [], read: () => null };

/** A verdict reads only the files that changed. This also finds the regions of the others. */
export async function withEveryRegion(
  { repo, settings }: Project,
  checkpoint: JudgedCheckpoint,
): Promise<JudgedCheckpoint> {
  if (!repo || settings.staleness === "files") return checkpoint;
  const { basis, freshness, checks } = checkpoint;
  const fingerprints = new Map(basis.fingerprints.map((each) => [each.path, each]));
  const wanted = freshness.files.map(({ path, change, makes, renamedTo, regions }) => {
    const fingerprint = fingerprints.get(path);
    const isAsRecorded = change === "unchanged" || (change === "renamed" && makes === "drifted");
    if (!isAsRecorded || regions.length > 0 || !fingerprint?.recorded || !languageOf(path)) return null;
    const { recorded } = fingerprint;
    const present = { fingerprint, path: renamedTo ?? path, head: recorded, working: recorded, snapshot: undefined };
    return mayHaveRegions(checkpoint, fingerprint) ? present : null;
  });
  const sources = new Sources(repo);
  await readVersions(
    sources,
    wanted.filter((each) => each !== null),
  );
  const files = freshness.files.map((file, index) => {
    const present = wanted[index];
    const versions = present && versionsOf(sources, present);
    const lines = versions && linesInPlay(checkpoint, present.fingerprint);
    return lines ? { ...file, regions: regionFactsOf(versions, lines, NOWHERE)?.regions ?? [] } : file;
  });
  return checkpoint.with({ basis, checks, freshness: { ...freshness, files } });
}
