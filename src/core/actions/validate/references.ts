import { posix } from "node:path";
import { isFileInside } from "../../base/files/paths";
import type { JudgedCheckpoint } from "../../freshness/model";
import { KnownPaths, resolveMentions } from "../../notes/mentions";
import type { FileMention, FileRef } from "../../notes/model";
import type { Project } from "../../project/project";
import { type Span, spanAt } from "./finding";

/** Past this many of a kind, a note's references stay text. */
const MOST_REFERENCES = 2000;
const COMMIT_LIKE = /(?<![\w#/.-])[0-9a-f]{7,64}(?![\w-]|\.\w)/g;

export type FileReference = FileRef & {
  readonly mention: FileMention;
  /** Where the file is now, following a rename. Null when it is gone. */
  readonly presentPath: string | null;
};

/** The mentions that name a file in play or a file on disk. Lists no folder and starts no process. */
export function fileReferences(
  { root }: Project,
  { note, basis, freshness, path: own }: JudgedCheckpoint,
): FileReference[] {
  const mentions = note.mentions.slice(0, MOST_REFERENCES);
  const renames = new Map(freshness.files.map(({ path, renamedTo }) => [path, renamedTo]));
  const spelled = mentions.map(({ text }) => text.replaceAll("\\", "/"));
  const guesses = new Set(spelled.flatMap((text) => [posix.normalize(text), posix.join(posix.dirname(own), text)]));
  const known = new KnownPaths([
    ...basis.files.map(({ path }) => path),
    ...[...guesses].filter((path) => isFileInside(root, path)),
  ]);
  return resolveMentions(mentions, known, own).map(({ mention, path, line }) => ({
    mention,
    path,
    line,
    presentPath: [path, renames.get(path)].find((candidate) => candidate && isFileInside(root, candidate)) ?? null,
  }));
}

export function mentionSpan({ at }: FileMention): Span {
  return spanAt({ ...at, line: at.line - 1 });
}

/** Words that may be commit ids, with their offsets in the text. */
export function commitLikeWords(text: string): { readonly word: string; readonly offset: number }[] {
  return Array.from(text.matchAll(COMMIT_LIKE), (match) => ({ word: match[0], offset: match.index })).slice(
    0,
    MOST_REFERENCES,
  );
}
