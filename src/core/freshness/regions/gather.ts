import type { Source } from "../code/source";
import type { RegionFacts } from "../facts";
import type { RegionFreshness } from "../model";
import { compareEdits, compareRegion, type Versions } from "./compare";
import { type Lines, regionsInPlay, type Subject } from "./in-play";
import { findMove, type Move } from "./moved";

/** `candidates` are the files that a region may have moved to. */
export type Search = { readonly candidates: () => Iterable<string>; readonly read: (path: string) => Source | null };

export type ComparedRegion = RegionFreshness & {
  readonly subject: Subject;
  /** The text that holds it now, and where. */
  readonly place: Omit<Move, "path"> | null;
};

/** What became of each region in play. Null when the file is in play whole. */
export function compareRegions(versions: Versions, lines: Lines, search: Search): ComparedRegion[] | null {
  const { saved, base, working } = versions;
  return (
    regionsInPlay(saved, base, lines)?.map((subject) => {
      const { change, now } = compareRegion(subject, versions);
      const { name } = subject.saved ?? subject.base;
      const isGone = !now && change !== "unchanged";
      const move = isGone && subject.saved ? findMove(saved, subject.saved, search.candidates(), search.read) : null;
      const place = move ?? (now ? { source: working, region: now } : null);
      const line = place && place.region.start + 1;
      return { name, line, change: move ? "moved" : change, movedTo: move?.path ?? null, subject, place };
    }) ?? null
  );
}

export function regionFactsOf(versions: Versions, lines: Lines, search: Search): RegionFacts | null {
  const compared = compareRegions(versions, lines, search);
  if (!compared) return null;
  const regions = compared.map(({ name, line, change, movedTo }) => ({ name, line, change, movedTo }));
  const { saved, base, head } = versions;
  const edited = compared.filter(({ subject }) => !subject.saved || !base.twinOf(saved, subject.saved));
  // Where each edited region is here as saved, the edits have merged, however a diff would line them up.
  const isSettled = saved === base || (edited.length > 0 && edited.every(({ change }) => change === "unchanged"));
  if (isSettled || head === base) return { regions, editsMissing: false, wouldConflict: false };
  const { areMissing, wouldConflict } = compareEdits(versions);
  return { regions, editsMissing: areMissing, wouldConflict };
}
