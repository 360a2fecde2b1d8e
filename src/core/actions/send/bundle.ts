import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { CheckpointError, messageOf, writeFailure } from "../../base/errors";
import { isFolder, lstatOrNull } from "../../base/files/read";
import { temporaryPathIn } from "../../base/files/write";
import { nameSome, shortCommit } from "../../base/text/words";
import { parseRefList } from "../../git/remotes";
import type { Holding } from "./holding";
import { PARCELS } from "./parcel";

/** An earlier parcel may be replaced. Any other file is somebody's work. Tells whether one is there. */
export async function requireRoomFor(holding: Holding, file: string): Promise<boolean> {
  if (!isFolder(dirname(file)))
    throw new CheckpointError("no-folder", `${dirname(file)} is not a folder.`, "Create it, or name another.");
  if (!lstatOrNull(file)) return false;
  if ((await parcelsIn(holding, file)).size > 0) return true;
  throw new CheckpointError(
    "file-exists",
    `${file} exists, and is no checkpoint that was sent.`,
    "Choose another name.",
  );
}

/** The file appears whole, or not at all. */
export async function writeBundle(
  { apart }: Holding,
  file: string,
  ref: string,
  had: readonly string[],
): Promise<void> {
  const partial = temporaryPathIn(dirname(file));
  try {
    // simple-git is no door for these bytes: a clone may have more remote branches than a command line has room for.
    await apart.git.run(["bundle", "create", "--quiet", partial, "--stdin", ref], {
      input: had.map((id) => `^${id}\n`).join(""),
    });
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw writeFailure(error, file);
  }
}

/** Brings the file's objects into the holding area, and gives each parcel's ref with its commit. */
export async function openBundle(holding: Holding, file: string): Promise<Map<string, string>> {
  if (!lstatOrNull(file) || isFolder(file))
    throw new CheckpointError("not-found", `There is no file ${file}.`, "Check its name. For a remote, use --from.");
  const parcels = await parcelsIn(holding, file);
  const again = "Copy the file again, or have it sent again.";
  if (parcels.size === 0)
    throw new CheckpointError("bad-bundle", `${file} is no checkpoint that was sent, or it is cut off.`, again);
  await holding.repo.git
    .porcelain((git) => git.raw("bundle", "unbundle", file))
    .catch((cause: unknown) => {
      if (!(cause instanceof CheckpointError) || cause.code !== "git-failed") throw cause;
      const lacked = Array.from(messageOf(cause.cause).matchAll(/^error: ([0-9a-f]{40,64})/gm), ([, id = ""]) =>
        shortCommit(id),
      );
      if (lacked.length === 0)
        throw new CheckpointError("bad-bundle", `${file} is cut off or damaged.`, again, { cause });
      const message = `${file} needs commits that this clone lacks: ${nameSome(lacked)}.`;
      throw new CheckpointError(
        "missing-commits",
        message,
        "Run git fetch in a clone of the same repository, and try again.",
        { cause },
      );
    });
  return parcels;
}

async function parcelsIn({ repo }: Holding, file: string): Promise<Map<string, string>> {
  const heads = await repo.git.porcelain((git) => git.raw("bundle", "list-heads", file), { allowExit: [1, 128] });
  return new Map([...parseRefList(heads)].filter(([ref]) => ref.startsWith(PARCELS)));
}
