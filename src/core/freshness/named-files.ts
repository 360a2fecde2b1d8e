import { join, posix } from "node:path";
import { isRepoPath, resolveInside, spelledAsOnDisk } from "../base/files/paths";
import { lstatOrNull } from "../base/files/read";
import { isOurs } from "../checkpoints/catalog";
import type { LineSpan } from "../editors/model";
import { OBSERVED_LABEL } from "../notes/conventions";
import { isNotePath } from "../notes/locations";
import { KnownPaths, resolveMentions } from "../notes/mentions";
import type { FileMention, FileRef, Note } from "../notes/model";
import { spansNamedBy } from "../notes/read/line-numbers";
import { listedMentions } from "../notes/read/read";
import type { Project } from "../project/project";
import type { Claim } from "./claims";

export type NamedFile = FileRef & {
  readonly uncommitted: boolean;
  /** Every line or range of it that the note names. */
  readonly lines: readonly LineSpan[];
  /** The lines of the note that name it, from 1. */
  readonly noteLines: readonly number[];
};

/** Whether a note's prose has to be searched for files, which takes a list of every path that git knows. */
export function needsKnownPaths(claim: Claim): boolean {
  const { note } = claim.checkpoint;
  return (isJudgedByProse(claim) || note.state?.scaffold !== undefined) && note.mentions.length > 0;
}

/** The files that each note names and holds no fingerprint of. `gitPaths` are those that exist or existed. */
export function findNamedFiles(
  project: Project,
  claims: readonly Claim[],
  gitPaths: Iterable<string>,
): Map<Claim, NamedFile[]> {
  const candidates = new Map(claims.map((claim) => [claim, candidatesOf(claim)]));
  const unsettled = claims.filter((claim) => candidates.get(claim)?.length);
  if (unsettled.length === 0) return new Map();
  const seen = new Set([
    ...gitPaths,
    ...unsettled.flatMap((claim) => claim.fingerprints?.map(({ path }) => path) ?? []),
  ]);
  const known = new KnownPaths([...seen, ...pathsOnDisk(project, [...candidates.values()].flat(), seen)]);
  const filesOf = (claim: Claim): NamedFile[] => {
    const recorded = new Set(claim.fingerprints?.map(({ path }) => path));
    const mentioned = resolveMentions(candidates.get(claim) ?? [], known, claim.checkpoint.path);
    return oneEach(
      mentioned.filter(({ path }) => !recorded.has(path) && !isNotePath(project.settings, path)),
      claim.checkpoint.note.body,
    );
  };
  return new Map(unsettled.map((claim) => [claim, filesOf(claim)]));
}

/** A free-form note has no list that we keep, so any file that it comes to name is in play. */
function isJudgedByProse({ checkpoint, fingerprints }: Claim): boolean {
  return fingerprints === null || (checkpoint.note.format === "free-form" && !isOurs(checkpoint));
}

function candidatesOf(claim: Claim): readonly FileMention[] {
  const { note } = claim.checkpoint;
  if (isJudgedByProse(claim)) return note.mentions;
  if (note.state?.automatic?.carried) return [];
  if (note.state?.scaffold) return typedIntoScaffold(note);
  // Our own prose names the open tabs, which are not in play. Its list may have grown by hand.
  return listedMentions(note, new Set(claim.fingerprints?.map(({ path }) => path)));
}

/** Its words came after its list of files was made. */
function typedIntoScaffold({ words, mentions, body }: Note): FileMention[] {
  const typed = [words.goal, words.state, ...words.next].join("\n");
  const lines = body.split("\n");
  const isGenerated = ({ at }: FileMention): boolean => Boolean(lines[at.line - 1]?.includes(`${OBSERVED_LABEL}: `));
  return mentions.filter((each) => each.listed || (typed.includes(each.text) && !isGenerated(each)));
}

function oneEach(mentioned: ReturnType<typeof resolveMentions>, body: string): NamedFile[] {
  const text = mentioned.some(({ line }) => line !== null) ? body.split("\n") : [];
  const files = new Map<string, NamedFile & { noteLines: number[] }>();
  for (const { path, line, uncommitted, mention } of mentioned) {
    const first = files.get(path);
    const noteLines = first?.noteLines ?? [];
    noteLines.push(mention.at.line);
    const lines = [...(first?.lines ?? []), ...spansNamedBy(mention, text[mention.at.line - 1] ?? "")];
    files.set(path, { path, line: first?.line ?? line, lines, uncommitted, noteLines });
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
    found.push(spelledAsOnDisk(root, path));
    seen.add(path);
  }
  return found;
}
