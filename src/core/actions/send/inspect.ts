import { readFile } from "node:fs/promises";
import { CheckpointError } from "../../base/errors";
import { isRecord, parseObject } from "../../base/text/json";
import { isBranchName } from "../../git/branches";
import { GitFailure } from "../../git/failures";
import { lookUpObjects } from "../../git/objects";
import type { Upstream } from "../../git/remotes";
import type { Repository } from "../../git/repository";
import type { Project } from "../../project/project";
import { blobsOf, type Manifest } from "../../snapshots/manifest";
import { readNoteCopies, readSnapshot } from "../../snapshots/open";
import { damagedRef, type SnapshotRef } from "../../snapshots/refs";
import type { Holding } from "./holding";
import { digestOf, type Envelope, folderOf, isEnvelope, PARCEL_VERSION } from "./parcel";
import { refuseOversize } from "./send";

/** A parcel in the holding area, of which every part has been checked. */
export type Parcel = Envelope & {
  readonly commit: string;
  /** The id that its snapshot gets here. It changes with the contents, and with nothing else. */
  readonly id: string;
  readonly sentAt: number;
  readonly manifest: Manifest;
  readonly note: Buffer;
  /** Known from the remote's own refs, and never from the envelope. */
  readonly upstream?: Upstream;
};

/** Anyone who can push can write such a ref, so nothing in it is believed until it has been checked here. */
export async function inspect(project: Project, { repo }: Holding, name: string, commit: string): Promise<Parcel> {
  const raw = await repo.git.text(["cat-file", "commit", commit], { allowExit: [128] });
  const [header = "", , body = ""] = raw.split("\n\n");
  const [contents, base = null, ...others] = Array.from(header.matchAll(/^parent (\w+)$/gm), ([, id]) => id).reverse();
  const { parcel, at } = parseObject(body) ?? {};
  if (isRecord(parcel) && Number(parcel.version) > PARCEL_VERSION) {
    throw new CheckpointError("snapshot-too-new", "A newer version of Checkpoint sent it.", "Update Checkpoint.");
  }
  if (!contents || others.length > 0 || !isEnvelope(parcel) || typeof at !== "number")
    throw badParcel("it is no checkpoint");
  if (name !== folderOf(parcel.sender) + parcel.key) throw badParcel("it names another sender than its ref does");

  const ref: SnapshotRef = { ...damagedRef({ name, commit }), kind: "saved", contents, base };
  const [{ manifest }, [note]] = await Promise.all([readSnapshot(repo, ref), readNoteCopies(repo, [ref])]);
  if (!note) throw badParcel("its note is missing, or too large");
  if (manifest.branch !== null && !(await isBranchName(repo, manifest.branch)))
    throw badParcel("its branch has no valid name");
  const [tree, ...blobs] = await lookUpObjects(repo, [`${contents}^{tree}`, ...blobsOf(manifest)]);
  if (blobs.some((blob) => blob?.type !== "blob")) throw badParcel("one of its files is missing");
  refuseOversize(
    project,
    blobs.reduce((sum, blob) => sum + (blob?.size ?? 0), 0),
  );
  return { ...parcel, commit, id: digestOf(name, tree?.id ?? null), sentAt: at, manifest, note };
}

/** Moves the parcel's objects into the repository, once git has found them whole and harmless. */
export async function admit({ repo, scratch }: Holding, home: Repository, { commit }: Parcel): Promise<void> {
  try {
    const input = await repo.git.text(["rev-list", "--objects", commit, "--not", "--all"]);
    const prefix = scratch.newPath();
    const pack = `${prefix}-${(await repo.git.text(["pack-objects", "--quiet", prefix], { input })).trim()}.pack`;
    // The walk has found every link. `--strict` would also ask for the files that a partial clone has not fetched.
    await repo.git.run(["index-pack", "--fsck-objects", "-o", `${scratch.newPath()}.idx`, pack]);
    await home.git.run(["index-pack", "--stdin"], { input: await readFile(pack) });
  } catch (error) {
    if (!(error instanceof GitFailure) || error.code !== "git-failed") throw error;
    throw badParcel(`git refuses its commits (${/^(?:error|fatal): (.*)/m.exec(error.stderr)?.[1]})`);
  }
}

export function badParcel(why: string): CheckpointError {
  return new CheckpointError(
    "bad-parcel",
    `What arrived cannot be used: ${why}.`,
    "Nothing of it was kept. Have it sent again.",
  );
}
