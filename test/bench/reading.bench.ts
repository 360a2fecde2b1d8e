import { NOTE_SIZE_LIMIT } from "../../src/core/notes/model";
import { readNote, skimNote } from "../../src/core/notes/read/read";
import { renderNote } from "../../src/core/notes/write/render";
import { longNotes } from "../core/notes/long-notes";
import { draft, PATHS, WORDS } from "../core/writing/drafts";
import type { Figure } from "./support/figure";
import { medians } from "./support/measure";

const PATH = PATHS["agent-handoff"];

export default async function measure(): Promise<Figure[]> {
  const notes = Array.from(
    { length: 1000 },
    (_, index) => renderNote("agent-handoff", draft({ title: `Task ${index}`, words: WORDS })).text,
  );
  const { skim, read } = await medians({
    skim: () => notes.map((text) => skimNote(text)),
    read: () => notes.map((text) => readNote(text, PATH)?.words),
  });
  return [
    {
      name: "Skim 1,000 notes",
      value: skim,
      baseline: { name: "reading them", value: read },
      target: { timesFaster: 10 },
    },
    await worstGrowth(),
  ];
}

/** Ten times the size takes about ten times as long if reading is linear, and a hundred if it is quadratic. */
async function worstGrowth(): Promise<Figure> {
  const tenths = longNotes(NOTE_SIZE_LIMIT / 10);
  const growths = [];
  for (const [index, { shape, bytes }] of longNotes(NOTE_SIZE_LIMIT).entries()) {
    const readTenth = () => readNote(tenths[index].bytes, PATH);
    const times = await medians(
      { whole: () => readNote(bytes, PATH), tenths: () => Array.from({ length: 10 }, readTenth) },
      3,
    );
    growths.push({ shape, ...times });
  }
  const [{ shape, whole, tenths: baseline }] = growths.sort((a, b) => b.whole / b.tenths - a.whole / a.tenths);
  return {
    name: `Read a 1 MB note of the shape that grows worst (${shape})`,
    value: whole,
    baseline: { name: "ten of a tenth the size", value: baseline },
    target: { atMost: 3 },
  };
}
