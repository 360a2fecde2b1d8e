import type { LineSpan } from "../../editors/model";
import type { Region } from "../code/region";
import type { Source } from "../code/source";

/** The lines that a checkpoint is about, in the text that its author saw. */
export type Lines = { readonly named: readonly LineSpan[]; readonly visible: readonly LineSpan[] };

/** A region in play as it was saved, and as the base commit had it. It was new, or removed, where one is absent. */
export type Subject =
  { readonly saved: Region; readonly base: Region | undefined } | { readonly saved: undefined; readonly base: Region };

/** The regions around the named and visible lines and the uncommitted edits. Null when the file is in play whole. */
export function regionsInPlay(saved: Source, base: Source, { named, visible }: Lines): Subject[] | null {
  const { regions } = saved;
  if (!regions || !base.regions) return null;
  const around = named.map((span) => regionsAround(regions, span));
  if (around.some((found) => found.length === 0)) return null;
  // Imports are on the screen whenever the top of a file is, and are not what anyone was looking at.
  const inView = visible.flatMap((span) => partsIn(regions, span)).filter(({ kind }) => kind !== "import");
  const subjects = [...new Set([...around.flat(), ...inView, ...partsMissingFrom(base, saved)])]
    .sort((a, b) => a.start - b.start)
    .map((region) => ({ saved: region, base: base.counterpartOf(saved, region) }));
  const kept = new Set(subjects.map((subject) => subject.base));
  const removed = partsMissingFrom(saved, base).filter((region) => !kept.has(region));
  const all = [...subjects, ...removed.map((region) => ({ saved: undefined, base: region }))];
  return all.length > 0 ? all : null;
}

/** The innermost region around a named line; for a range, each one that it reaches into. */
function regionsAround(regions: readonly Region[], span: LineSpan): Region[] {
  const parts = partsIn(regions, span);
  if (parts.some(({ kind }) => kind !== "header")) return parts;
  // To name a class's own line is to name the class.
  return regions.filter((region) => region.kind === "container" && overlaps(region, span)).slice(-1);
}

function partsIn(regions: readonly Region[], span: LineSpan): Region[] {
  return regions.filter((region) => region.kind !== "container" && overlaps(region, span));
}

function overlaps({ start, end }: Region, [first, last]: LineSpan): boolean {
  return start < last && first <= end;
}

function partsMissingFrom(other: Source, source: Source): Region[] {
  if (other === source) return [];
  return (source.regions ?? []).filter((region) => region.kind !== "container" && !other.twinOf(source, region));
}
