import { type Log, readLog } from "./entries";
import { type Facts, readFacts } from "./facts";
import { type Outline, outlineOf } from "./outline";
import { type Passage, readPassages } from "./passages";
import { findWrapper } from "./wrapper";

/** A reading together with where each piece of it stands, for whatever changes or checks a note in place. */
export type Analysis = {
  readonly format: Outline["format"];
  readonly outline: Outline;
  readonly log: Log;
  readonly facts: Facts;
  readonly passages: readonly Passage[];
};

/** Takes decoded text without its state comment. In `outline.lines`, a fence around the whole note is blanked. */
export function analyseNote(text: string, path: string): Analysis {
  const lines = text.split("\n");
  const wrapper = findWrapper(lines);
  for (const index of wrapper ?? []) lines[index] = "";
  const outline = outlineOf(lines, wrapper ? wrapper[0] + 1 : 0, wrapper?.[1] ?? lines.length);
  const log = readLog(outline);
  const facts = readFacts(outline, log.newest, path);
  return { format: outline.format, outline, log, facts, passages: readPassages(outline) };
}
