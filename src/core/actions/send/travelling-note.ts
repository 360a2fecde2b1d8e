import { homedir } from "node:os";
import type { Repository } from "../../git/repository";
import { decodeNote } from "../../notes/encoding";
import type { SavedState } from "../../notes/model";
import { findStateComment, generatedDigests, renderStateComment, splitStateComment } from "../../notes/state-comment";

/** The note with only what means something in another clone, and with no path of this machine. */
export function noteToSend(repo: Repository, bytes: Buffer): Buffer {
  const hide = pathHider(repo);
  return withState(hide(decodeNote(bytes).text), (state) =>
    JSON.parse(
      JSON.stringify(portable(state), (_, value: unknown) => (typeof value === "string" ? hide(value) : value)),
    ),
  );
}

/** Whatever else the sender's copy claims is dropped. */
export function noteToKeep(bytes: Buffer, own: SavedState): Buffer {
  return withState(decodeNote(bytes).text, (state) => ({ ...portable(state), ...own }));
}

function portable({ fingerprints, omittedFiles, editors, savedAt, pinned, checks }: SavedState): SavedState {
  return { fingerprints, omittedFiles, editors, savedAt, pinned, checks };
}

function withState(text: string, change: (state: SavedState) => SavedState): Buffer {
  const { body, state } = splitStateComment(text);
  const generated = [...generatedDigests(findStateComment(text))];
  return Buffer.from(`${body.trimEnd()}\n\n${renderStateComment(change(state ?? {}), { generated })}\n`);
}

function pathHider({ root, mainRoot }: Repository): (text: string) => string {
  const places = [
    ...new Map([
      [homedir(), "~"],
      [mainRoot, "."],
      [root, "."],
    ]),
  ]
    .filter(([folder]) => /[\\/][^\\/]/.test(folder))
    .sort(([a], [b]) => b.length - a.length)
    .map(([folder, short]) => {
      const anySlash = folder
        .split(/[\\/]/)
        .map((part) => part.replace(/[^\w\s]/g, "\\$&"))
        .join("[\\\\/]");
      return { pattern: new RegExp(`(?<![\\w.-])${anySlash}(?:([\\\\/])|(?![\\w-]|\\.\\w))`, "gi"), short };
    });
  return (text) =>
    places.reduce(
      (hidden, { pattern, short }) =>
        hidden.replace(pattern, (_, slash = "") => (short === "." && slash ? "" : short + slash)),
      text,
    );
}
