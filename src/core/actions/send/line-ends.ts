import { readFile } from "node:fs/promises";
import { requireBlobs } from "../../snapshots/blobs";
import type { Content } from "../../snapshots/content";
import { FILE_MODE, LINK_MODE } from "../../snapshots/disk";
import type { Manifest, SavedFile } from "../../snapshots/manifest";
import { readEntries } from "../../snapshots/saved-tree";
import type { SnapshotWriter } from "../../snapshots/store";
import type { Holding } from "./holding";

// A snapshot holds files as they were on disk. They keep those bytes unless the two clones' settings differ.

/** The saved files to which a checkout in this clone gives CRLF. Git is shown a probe, so all its rules count. */
export async function findCrlfFiles({ repo, scratch }: Holding, { base, files }: Manifest): Promise<string[]> {
  const paths = files.filter(({ work }) => work && work.mode !== LINK_MODE).map(({ path }) => path);
  if (paths.length === 0) return [];
  const store = async (type: string, input: string): Promise<string> =>
    (await repo.git.text(["hash-object", "-w", "-t", type, "--stdin"], { input })).trim();
  const [id, commit] = await Promise.all([store("blob", "probe\n"), base ?? store("tree", "")]);
  const content: Content = { form: "committed", commit, mode: FILE_MODE, id };
  const written = await scratch.write(paths.map((path) => ({ path, content })));
  const crlf: string[] = [];
  for (const [path, { location }] of written) if ((await readFile(location)).includes("\r\n")) crlf.push(path);
  return crlf;
}

/** The saved files with this clone's line ends. What changes is added to `writer`. */
export async function withOwnLineEnds(
  holding: Holding,
  writer: SnapshotWriter,
  manifest: Manifest,
  sendersCrlf: readonly string[],
): Promise<SavedFile[]> {
  const [here, there] = [new Set(await findCrlfFiles(holding, manifest)), new Set(sendersCrlf)];
  const differing = manifest.files.flatMap(({ path, work }) =>
    work && work.mode !== LINK_MODE && here.has(path) !== there.has(path) ? [{ path, work }] : [],
  );
  const committed = await readEntries(
    holding.repo,
    manifest.base,
    differing.map(({ path }) => path),
  );
  const read = (ids: string[]): Promise<Buffer[]> => requireBlobs(holding.repo, ids);
  const saved = await read(differing.map(({ work }) => work.id));
  const bases = await read(differing.map(({ path, work }) => (committed.get(path) ?? work).id));
  const converted = new Map(
    differing.flatMap(({ path, work }, index) => {
      const text = saved[index]?.toString("latin1") ?? "";
      // Git leaves a binary file alone, and one that was committed with CRLF.
      if (/\0|\r(?!\n)/.test(text) || (committed.has(path) && bases[index]?.includes("\r\n"))) return [];
      const bytes = Buffer.from(text.replace(/\r?\n/g, here.has(path) ? "\r\n" : "\n"), "latin1");
      return [[path, { ...work, id: writer.addBytes(bytes) }] as const];
    }),
  );
  return manifest.files.map((file) => ({ ...file, work: converted.get(file.path) ?? file.work }));
}
