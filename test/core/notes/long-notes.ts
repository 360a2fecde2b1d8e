/** Shapes that would make a careless reader quadratic: what comes first, and what is then repeated. */
const SHAPES: Record<string, [head: string, unit: string]> = {
  "one word": ["", "a"],
  "one line of paths": ["## Files\n", "src/a.ts "],
  "one line of spaces": ["Branch: a", " "],
  "spaces after a fence": ["```", " "],
  "one line of brackets": ["", "[(<"],
  "one line of ticks": ["", "`` `"],
  "one line of labels": ["", "**Date:** 1 | "],
  "nested lists": ["", "- "],
  "nested quotes": ["", "> "],
  "quotes that break off": ["", "> # a\nb\n"],
  "tags left open": ["</a1>\n", "<a1>\n"],
  "comments left open": ["", "<!--\n"],
  fences: ["", "```\n"],
  steps: ["## Next\n", "1. go\n"],
  "text under a step": ["## Next\n### Go\n", "more\n\n"],
  labels: ["", "Next: go\n"],
  "log entries": ["", "## 2026-01-09\nDate: 03/04/2026\n"],
  "table rows": ["## Next\n| a | b |\n|--|--|\n", "| Date | b |\n"],
  "dated lines": ["", "2026-01-09 did it. Next: go\n"],
  "rows of files": ["| File | Line |\n|--|--|\n", "| a.ts | 1 |\n"],
  sentences: ["", "On a branch, at 1a2b3c4; then. "],
  "front matter": ["---\n", "a: b\n"],
};

export function longNotes(size: number) {
  return Object.entries(SHAPES).map(([shape, [head, unit]]) => ({
    shape,
    bytes: Buffer.from(`${head}${unit.repeat(Math.floor((size - head.length - 20) / unit.length))}x\n</a1>\n`),
  }));
}
