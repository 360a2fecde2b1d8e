import type { Project } from "../../project/project";
import type { FileFreshness, JudgedCheckpoint } from "../model";
import type { Versions } from "./compare";
import { type ComparedRegion, compareRegions } from "./gather";
import { linesInPlay } from "./named-lines";
import { Sources } from "./sources";
import { readVersions, versionsOf } from "./versions";

/** `regions` is null for a file that is judged whole. */
export type ComparedFile = {
  readonly file: FileFreshness;
  readonly versions: Versions;
  readonly regions: readonly ComparedRegion[] | null;
};

/** The texts behind the verdict on these files. One whose texts cannot be had is left out. */
export async function compareFiles(
  { repo }: Project,
  checkpoint: JudgedCheckpoint,
  files: readonly FileFreshness[],
): Promise<ComparedFile[]> {
  if (!repo || files.length === 0) return [];
  const wanted = files.flatMap((file) => {
    const fingerprint = checkpoint.basis.fingerprints.find(({ path }) => path === file.path);
    const [path, snapshot] = [file.renamedTo ?? file.path, checkpoint.note.state?.snapshot];
    return fingerprint && file.blobs ? [{ file, fingerprint, path, snapshot, ...file.blobs }] : [];
  });
  const sources = new Sources(repo);
  await readVersions(sources, wanted);
  return wanted.flatMap((present) => {
    const { file, fingerprint } = present;
    const versions = versionsOf(sources, present);
    if (!versions) return [];
    const lines = file.regions.length > 0 ? linesInPlay(checkpoint, fingerprint) : null;
    const candidates = (): string[] => file.regions.flatMap(({ movedTo }) => movedTo ?? []);
    const regions = lines && compareRegions(versions, lines, { candidates, read: (path) => sources.onDisk(path) });
    return [{ file, versions, regions }];
  });
}
