import { FILLER, OBSERVED_LABEL } from "../conventions";
import type { Observations } from "../model";
import { lineDigestOf } from "./digest";
import { fillerOf } from "./lay-out";
import { item } from "./markdown";
import type { NoteText } from "./note-text";
import { findRegion, layoutOf, linesIn, standsAlone } from "./regions";

/**
 * Replaces the lines that a save generated, and gives the digests of the new ones. `digests` name the old ones, so
 * a line that somebody has edited since counts as typed, and stays.
 */
export function reviseGenerated(note: NoteText, observed: Observations, digests: ReadonlySet<string>): string[] {
  return layoutOf(note.analysis.outline).flatMap((section) => {
    const region = section.observed && findRegion(note.analysis.outline, section);
    if (!region) return [];
    const isGenerated = (line: string): boolean =>
      digests.has(lineDigestOf(section, line)) ||
      section.othersLines?.test(line.trimEnd()) ||
      (digests.size > 0 && fillerOf(section).includes(line));
    const written = linesIn(region).filter((index) => note.line(index).trim() !== "");
    const old = new Set(
      written.filter((index) => standsAlone(note.analysis.outline, index) && isGenerated(note.line(index))),
    );
    if (old.size === 0 && digests.size === 0) return [];
    const typed = written.filter((index) => !old.has(index)).map((index) => subjectOf(note.line(index)));
    const taken = new Set(typed.filter((subject) => subject !== null));
    const fresh = (section.observed?.(observed) ?? []).filter(
      (line) => !taken.has(subjectOf(line) ?? "") && !(typed.length > 0 && line === item(FILLER)),
    );
    const [at = region.end] = old;
    note.splice(old, at, fresh.length + typed.length > 0 ? fresh : fillerOf(section));
    return fresh.map((line) => lineDigestOf(section, line));
  });
}

/** The digests once a line has been changed by us, as when a note moves to another branch. */
export function afterOwnEdit(note: NoteText, digests: ReadonlySet<string>, before: string, after: string): string[] {
  const section = layoutOf(note.analysis.outline).find((each) => digests.has(lineDigestOf(each, before)));
  return section ? [...digests, lineDigestOf(section, after)] : [...digests];
}

/** The file or the label that a line is about. A typed line takes the place of a generated one about the same. */
function subjectOf(line: string): string | null {
  const [, file, label] = /^(?:[-*|] +)?(?:`+ ?([^`]+?)(?::\d+)? ?`|([A-Z][a-z ]+):)/.exec(line.slice(0, 1000)) ?? [];
  return file ?? (label === OBSERVED_LABEL ? null : (label ?? null));
}
