import fc from "fast-check";
import { expect, test } from "vitest";
import { findLine, holdsLandmark, landmarkAt, splitLines } from "../../../src/core/editors/landmarks";

/** `|` separates lines, and `^` marks the cursor's. */
function check(before: string, after: string) {
  const parse = (text: string) => ({
    lines: text.replace("^", "").split("|"),
    index: text.split("|").findIndex((line) => line.includes("^")),
  });
  const [old, now] = [parse(before), parse(after)];
  expect(findLine(now.lines, old.index, landmarkAt(old.lines, old.index))).toBe(now.index);
}

test.each([
  ["lines added above", "a|^b|c", "x|y|a|^b|c"],
  ["lines removed above", "x|y|z|a|^b|c", "a|^b|c"],
  ["lines added right beside it", "a|^b|c", "a|x|y|^b|z|w|c"],
  ["indented", "a|^b = 1|c", "if x:|\ta|\t^b  =  1|\tc"],
  ["the line itself edited", "a|b|^c|d|e", "x|a|b|^changed|d|e"],
  ["edited, while a copy of it appears", "a|b|^c|d|e", "c|x|a|b|^changed|d|e"],
  ["moved away from its neighbours", "a|b|^c|d|e", "a|b|d|e|x|y|^c|z"],
  ["one closing brace of many", "f{|1|}|g{|2|^}|h{|3|}", "e{|0|}|f{|1|}|g{|2|^}|h{|3|}"],
  ["a blank line", "a||b|^|c||d", "x||a||b|^|c||d"],
  ["the first line, under a new header", "^a|b|c", "x|y|z|^a|b|c"],
  ["the empty last line", "a|b|^", "x|y|a|b|^"],
  ["identical blocks: the nearest", "a|b|c|d|e|a|b|^c|d|e", "x|a|b|c|d|e|a|b|^c|d|e"],
  ["deleted: the nearer side of the gap", "a|b|^c|d|e", "x|y|z|a|^b|d|e"],
  ["no trace: the same number", "a|b|^c|d|e", "v|w|^x|y|z"],
  ["no trace, and shorter: the end", "a|b|c|d|^e|f|g", "x|^y"],
])("%s", (_, before, after) => check(before, after));

test("line ends and a byte order mark make no difference", () => {
  expect(landmarkAt(splitLines("\ufeffa\r\nb\rc"), 1)).toBe(landmarkAt(splitLines("a\nb\nc"), 1));
});

test("a landmark that is not one leaves the line where it was", () => {
  for (const landmark of ["", "?", "z".repeat(999), undefined]) expect(findLine(["a", "b", "c"], 1, landmark)).toBe(1);
});

test("one shared line does not make two files the same", () => {
  const landmark = landmarkAt(["a", "b", "c", "d", "e"], 2);
  expect(holdsLandmark(["x", "b", "c", "d", "y"], landmark)).toBe(true);
  expect(holdsLandmark(["v", "w", "c", "y", "z"], landmark)).toBe(false);
});

test("a distinct line is found after any insertions and deletions around it", () => {
  const edits = fc.array(fc.constantFrom("keep", "keep", "delete", "insert"), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(edits, fc.nat(), (script, pick) => {
      const index = pick % script.length;
      const before = script.map((_, at) => `line ${at}`);
      const after = script.flatMap((edit, at) => [
        ...(edit === "insert" ? [`new ${at}`] : []),
        ...(edit === "delete" && at !== index ? [] : [`line ${at}`]),
      ]);
      expect(after[findLine(after, index, landmarkAt(before, index))]).toBe(`line ${index}`);
    }),
    { seed: 1, numRuns: 500 },
  );
});
