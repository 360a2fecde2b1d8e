import { rm, statfs, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type CheckpointError, writeFailure } from "../../base/errors";
import { leadsOutside, resolveInside } from "../../base/files/paths";
import { lstatOrNull, nearestExisting } from "../../base/files/read";
import { MEGABYTE } from "../../base/files/sizes";
import { temporaryPathIn } from "../../base/files/write";
import { formatBytes } from "../../base/text/words";
import { Git } from "../../git/gateway";
import { automaticFolderOf, folderFor } from "../../notes/locations";
import { mainRootOf, type Project } from "../../project/project";
import { SETTINGS_FILE } from "../../project/settings";
import { type Finding, fine, problem, warning } from "./finding";

const OLDEST_GIT = [2, 39] as const;

export async function checkGit({ repo, root, whyNoRepo }: Project): Promise<Finding[]> {
  const unusable = whyNoRepo ? [problem("repository", whyNoRepo.message, whyNoRepo.hint)] : [];
  if (whyNoRepo && ["no-git", "untrusted"].includes(whyNoRepo.code)) return unusable;
  const version = await (repo?.git ?? new Git(root)).porcelain((git) => git.version());
  return [judgeGitVersion(String(version)), ...unusable];
}

export function judgeGitVersion(output: string): Finding {
  const [version = output.trim(), major = 0, minor = 0] = /(\d+)\.(\d+)\S*/.exec(output) ?? [];
  const isRecent = (Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) >= 0;
  if (isRecent) return fine("git-version", `Git ${version}.`);
  return problem("git-version", `Git ${version} is too old.`, `Install git ${OLDEST_GIT.join(".")} or later.`);
}

export function checkSettings({ settingsProblems }: Project): Finding[] {
  return settingsProblems.map(({ message }) => warning("settings", message, `Edit ${SETTINGS_FILE}.`));
}

/** Really writes a file, since permission bits say nothing of a sandbox or a full disk. */
export async function checkWriteAccess({ root, repo, settings }: Project): Promise<Finding[]> {
  const notes = folderFor(settings, settings.format);
  const places = [
    { name: notes, folder: resolveInside(settings.format === "private" ? mainRootOf({ root, repo }) : root, notes) },
  ];
  if (repo) {
    const automatic = automaticFolderOf(settings);
    if (lstatOrNull(join(root, automatic))) places.push({ name: automatic, folder: resolveInside(root, automatic) });
    const folders = [repo.gitDir, join(repo.commonDir, "objects")];
    places.push(...folders.map((folder) => ({ name: "the .git folder", folder })));
  }
  const failures = new Map<string, CheckpointError>();
  for (const { name, folder } of places) {
    await tryWriting(name, folder).catch((error: unknown) => failures.set(name, writeFailure(error, `to ${name}`)));
  }
  if (failures.size === 0) return [fine("write-access", `Can write to ${notes}${repo ? " and the .git folder" : ""}.`)];
  return Array.from(failures.values(), ({ message, hint }) => problem("write-access", message, hint));
}

export async function checkFreeSpace({ root, repo, settings }: Project): Promise<Finding[]> {
  const disks = await Promise.all([root, repo?.commonDir ?? root].map((folder) => statfs(folder))).catch(() => null);
  if (!disks) return [fine("free-space", "The disk does not tell its free space.")];
  const free = Math.min(...disks.map(({ bavail, bsize }) => bavail * bsize));
  const message = `${formatBytes(free)} free on the disk`;
  if (free >= settings.maxSnapshotMegabytes * MEGABYTE) return [fine("free-space", `${message}.`)];
  const fix = "Free some space; checkpoint prune and checkpoint cleanup may help.";
  return [
    warning("free-space", `${message}, less than one snapshot may take (${settings.maxSnapshotMegabytes} MB).`, fix),
  ];
}

async function tryWriting(name: string, folder: string | null): Promise<void> {
  if (folder === null) throw leadsOutside(name);
  const probe = temporaryPathIn(nearestExisting(folder));
  try {
    await writeFile(probe, "probe", { flag: "wx" });
  } finally {
    await rm(probe, { force: true }).catch(() => {});
  }
}
