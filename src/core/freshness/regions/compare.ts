import { collides, hunksBetween, isAmong } from "../code/hunks";
import type { Region } from "../code/region";
import type { Source } from "../code/source";
import type { RegionChange } from "../model";
import type { Subject } from "./in-play";
import { findRenamed } from "./moved";

/** The texts of one file. One that did not exist is empty. */
export type Versions = {
  readonly base: Source;
  /** On disk at the save. */
  readonly recorded: Source;
  /** What the author saw: an editor's unsaved text, else `recorded`. */
  readonly saved: Source;
  readonly head: Source;
  readonly working: Source;
};

/** `now` is its place in the working text. */
export type Outcome = { readonly change: Exclude<RegionChange, "moved">; readonly now: Region | undefined };

export function compareRegion(subject: Subject, versions: Versions): Outcome {
  const { base, recorded, saved, head, working } = versions;
  const placeIn = (text: Source): Region | undefined =>
    (subject.saved && text.counterpartOf(saved, subject.saved)) ??
    (subject.base && text.counterpartOf(base, subject.base)) ??
    // A region that the saved edits remove is not gone if it lives on under another name.
    (subject.saved ? undefined : findRenamed(base, subject.base, text, saved));
  const agrees = (text: Source, then: Source, region: Region | undefined): boolean =>
    region ? text.twinOf(then, region) !== undefined : placeIn(text) === undefined;
  const isAsSaved = (text: Source): boolean =>
    agrees(text, saved, subject.saved) || (recorded !== saved && agrees(text, recorded, placeIn(recorded)));
  const isAsBase = (text: Source): boolean => agrees(text, base, subject.base);

  const now = placeIn(working);
  if (isAsSaved(working)) return { change: "unchanged", now };
  if (!isAsSaved(head) && !isAsBase(head)) return { change: placeIn(head) ? "modified" : "deleted", now };
  return { change: isAsBase(working) ? "work-missing" : "edited", now };
}

/** What became of the saved edits line by line, which also covers those between regions, such as to a comment. */
export function compareEdits({ base, recorded, saved, head, working }: Versions): {
  areMissing: boolean;
  wouldConflict: boolean;
} {
  const since = (text: Source): ReturnType<typeof hunksBetween> => hunksBetween(base.lines, text.lines);
  const [committed, present] = [since(head), since(working)];
  const onDisk = since(recorded);
  const pending = (saved === recorded ? onDisk : since(saved)).filter(
    (hunk) => !isAmong(hunk, present) && !isAmong(hunk, committed),
  );
  return {
    areMissing: onDisk.length > 0 && onDisk.every((hunk) => !collides(hunk, present)),
    wouldConflict: pending.some((hunk) => collides(hunk, committed)),
  };
}
