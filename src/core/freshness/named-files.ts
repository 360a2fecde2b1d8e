import { join, posix } from "node:path";
import { isRepoPath, resolveInside } from "../files/paths";
import { lstatOrNull } from "../files/read";
import { isNotePath } from "../notes/locations";
import { KnownPaths, resolveMentions } from "../notes/mentions";
import type { FileMention, FileRef } from "../notes/model";
import type { Project } from "../project";
import type { Claim } from "./claims";

export type NamedFile = FileRef & { readonly uncommitted: boolean };

/** Whether a note's prose has to be searched for files, which takes a list of every path that git knows. */
export function needsKnownPaths(claim: Claim): boolean {
  return claim.fingerprints === null && claim.checkpoint.note.mentions.length > 0;
}

/** The files that each note names and holds no fingerprint of. `gitPaths` are those that exist or existed. */
export function findNamedFiles(
  project: Project,
  claims: readonly Claim[],
  gitPaths: readonly string[],
): Map<Claim, NamedFile[]> {
  const mentions = claims.filter(needsKnownPaths).flatMap((claim) => claim.checkpoint.note.mentions);
  const known = new KnownPaths([...gitPaths, ...pathsOnDisk(project, mentions, new Set(gitPaths))]);
  const filesOf = (claim: Claim): NamedFile[] => {
    const { note, path } = claim.checkpoint;
    if (claim.fingerprints === null) return oneEach(resolveMentions(note.mentions, known, path));
    if (note.state?.automatic?.carried) return [];
    // Our own prose names the open tabs, which are not in play. Its list may have grown by hand.
    const recorded = new Set(claim.fingerprints.map((fingerprint) => fingerprint.path));
    return note.mentions
      .filter(({ listed, text }) => listed && !recorded.has(text) && isRepoPath(text) && recorded.add(text))
      .map(({ text, line, uncommitted }) => ({ path: text, line, uncommitted }));
  };
  return new Map(
    claims.map((claim) => [claim, filesOf(claim).filter(({ path }) => !isNotePath(project.settings, path))]),
  );
}

function oneEach(mentioned: readonly NamedFile[]): NamedFile[] {
  const files = new Map<string, NamedFile>();
  for (const { path, line, uncommitted } of mentioned) {
    const first = files.get(path);
    files.set(path, { path, line: first?.line ?? line, uncommitted: first?.uncommitted || uncommitted });
  }
  return [...files.values()];
}

/** What git does not know: ignored files, files outside a repository, and new files that were lost uncommitted. */
function pathsOnDisk({ root }: Project, mentions: readonly FileMention[], seen: Set<string>): string[] {
  const found: string[] = [];
  for (const { text, listed, uncommitted } of mentions) {
    const path = text.replaceAll("\\", "/").replace(/^\.\//, "");
    if (seen.has(path) || !isRepoPath(path)) continue;
    const stats = lstatOrNull(join(root, path));
    const wasNew = listed && uncommitted && /^\S+\/[^\s/*]+\.\w+$/.test(path);
    const exists = stats ? stats.isFile() : wasNew && lstatOrNull(join(root, posix.dirname(path)))?.isDirectory();
    if (!exists || resolveInside(root, path) === null) continue;
    found.push(path);
    seen.add(path);
  }
  return found;
}
