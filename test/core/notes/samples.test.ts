import { expect, test } from "vitest";
import { readNote } from "../../../src/core/notes/read/read";
import { COMMIT, filesIn, read, SAMPLES, SHOP_FILES } from "./reading";

test.each(SAMPLES.filter(({ listed }) => listed))("reads $sample", (sample) => {
  const note = read(sample.text, sample.at);
  expect(note.problems).toEqual([]);
  expect(note.body).toBe(sample.text);
  expect(note.createdAt?.iso.slice(0, 10) ?? null).toBe(sample.createdDate);
  expect(note.branch).toBe(sample.branch);
  expect(note.commits.map((id) => COMMIT.startsWith(id))).toEqual(sample.baseCommit ? [true] : []);
  if (sample.nextStepContains) expect(note.words.next[0]).toContain(sample.nextStepContains);
  else expect(note.words.next).toEqual([]);

  const files = filesIn(sample.text, [...SHOP_FILES, sample.at], sample.at);
  const expected = sample.files.map(({ path, line }) => (line ? `${path}:${line}` : path));
  expect(files.toSorted()).toEqual(expected.toSorted());
});

test.each(SAMPLES.filter(({ listed }) => !listed))("does not take $sample for a checkpoint", ({ text, at }) => {
  expect(readNote(Buffer.from(text), at)).toBeNull();
});
