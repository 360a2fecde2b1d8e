import { type Log, readEntryLog } from "./entries";
import { type Facts, readFacts } from "./facts";
import { type Outline, outlineOf } from "./outline";
import { type Passage, readPassages } from "./passages";
import { Sources } from "./sources";

/** A reading together with where each piece of it stands, for whatever changes or checks a note in place. */
export type Analysis = {
  readonly format: Outline["format"];
  readonly outline: Outline;
  readonly log: Log;
  readonly facts: Facts;
  readonly passages: readonly Passage[];
};

/** Takes decoded text without its state comment. */
export function analyseNote(text: string, path: string): Analysis {
  const outline = outlineOf(text);
  const log = readEntryLog(outline);
  const facts = readFacts(new Sources(outline, log), path);
  return { format: outline.format, outline, log, facts, passages: readPassages(outline, log) };
}
