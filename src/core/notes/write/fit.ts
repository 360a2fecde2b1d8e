import { CheckpointError, type Problem } from "../../base/errors";
import { count, formatBytes } from "../../base/text/words";
import type { NoteFormat } from "../../project/settings";
import { NOTE_SIZE_LIMIT, type SavedState } from "../model";

const PRIVATE_LINE_LIMIT = 40;
/** Left free in a new note, so that it can still be updated and edited. */
const HEADROOM = 64 * 1024;

type Fitted = { readonly bytes: Buffer; readonly notices: Problem[] };

/** Cuts the state until the note that `write` makes of it is within the limit. Words are never cut. */
export function fitState(state: SavedState, write: (state: SavedState) => Buffer): Fitted {
  let bytes = write(state);
  if (bytes.length <= NOTE_SIZE_LIMIT) return { bytes, notices: [] };
  let fitted = state;
  for (let smaller = shrink(state); smaller && bytes.length > NOTE_SIZE_LIMIT - HEADROOM; smaller = shrink(fitted)) {
    fitted = smaller;
    bytes = write(fitted);
  }
  requireRoom(bytes);
  const files = (fitted.omittedFiles ?? 0) - (state.omittedFiles ?? 0);
  const cut = [
    ...(fitted.editors === state.editors ? [] : ["the editors were left out"]),
    ...(files === 0 ? [] : [`${count(files, "file")} in play will not be watched for changes`]),
  ];
  const message = `A note holds at most ${formatBytes(NOTE_SIZE_LIMIT)}, so ${cut.join(", and ") || "some files were left out"}.`;
  return { bytes, notices: [{ code: "state-cut", message }] };
}

export function requireRoom(bytes: Buffer): void {
  if (bytes.length <= NOTE_SIZE_LIMIT) return;
  throw new CheckpointError(
    "note-too-large",
    `The text is too long for a note, which holds at most ${formatBytes(NOTE_SIZE_LIMIT)}.`,
    "Put long output in a file, and name that file in the note.",
  );
}

/** Takes from the largest part. Null when nothing is left to take. */
function shrink(state: SavedState): SavedState | null {
  const { editors, ...rest } = state;
  const { fingerprints = [], automatic } = state;
  const carried = automatic?.carried?.fingerprints ?? [];
  const fewer = <T>(list: readonly T[]): T[] => list.slice(0, Math.floor(list.length * 0.8));
  const longer = carried.length > fingerprints.length ? carried : fingerprints;
  if (editors && JSON.stringify(editors).length > JSON.stringify(longer).length) return rest;
  if (longer.length === 0) return null;
  if (automatic?.carried && longer === carried) {
    return { ...state, automatic: { ...automatic, carried: { ...automatic.carried, fingerprints: fewer(carried) } } };
  }
  const kept = fewer(fingerprints);
  return { ...state, fingerprints: kept, omittedFiles: (state.omittedFiles ?? 0) + fingerprints.length - kept.length };
}

/** `body` is the note without its state comment. */
export function lengthNotices(format: NoteFormat | "free-form", body: string): Problem[] {
  const lines = body.trimEnd().split("\n").length;
  if (format !== "private" || lines <= PRIVATE_LINE_LIMIT) return [];
  const message = `This note has ${lines} lines, and a private note should keep to ${PRIVATE_LINE_LIMIT}. Drop what is done.`;
  return [{ code: "too-long", message, line: PRIVATE_LINE_LIMIT + 1 }];
}
