import { isBlank, parseBlocks } from "../../notes/read/blocks";
import type { Region } from "./region";

/** A section runs from its heading to the next heading of any level. */
export function splitMarkdown(text: string, lines: readonly string[]): Region[] {
  const closing = lines[0] === "---" ? lines.indexOf("---", 1) : -1;
  const blocks = parseBlocks(text, lines, closing > 0 ? { start: 0, end: closing + 1 } : null);
  const starts = blocks.flatMap(({ kind }, at) => (kind === "heading" || at === 0 ? [at] : []));
  return starts.flatMap((start, index): Region[] => {
    let end = starts[index + 1] ?? lines.length;
    while (end > start && isBlank(lines[end - 1] ?? "")) end--;
    const heading = blocks[start]?.kind === "heading" ? lines[start]?.replace(/^\s*#+|\s#+\s*$/g, "").trim() : "";
    return end > start ? [{ name: heading || "the opening", scope: "", start, end, kind: "code" }] : [];
  });
}
