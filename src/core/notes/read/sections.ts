import type { Section } from "../model";
import { headingText } from "./find-parts";
import type { Outline } from "./outline";
import type { Part } from "./parts";
import { asTyped } from "./values";

/** The outermost headings and tags, or the labels of a note that has none. */
export function sectionsOf(outline: Outline): Section[] {
  const outermost = outline.parts.filter(
    ({ kind, meaning, parent }) => kind !== "field" && meaning !== "title" && (!parent || parent.meaning === "title"),
  );
  const headed = outermost.filter(({ kind }) => kind === "heading" || kind === "tag");
  return (headed.length > 0 ? headed : outermost.filter(({ kind }) => kind === "label")).map((part) => {
    const heading = part.kind === "heading" && part.value ? headingText(outline.lines[part.line] ?? "") : part.name;
    return { heading: asTyped(heading), text: asTyped(textOf(outline, part)), line: part.line + 1 };
  });
}

function textOf({ lines }: Outline, part: Part): string {
  const value = part.kind === "heading" ? "" : part.value;
  let start = part.line + 1;
  const isBlankOrUnderline = (line: number): boolean => /^(?:\s*|=+|-+)$/.test(lines[line] ?? "");
  while (value === "" && start < part.end && isBlankOrUnderline(start)) start++;
  const below = lines.slice(start, part.end).map((line) => line.trimEnd());
  const text = (value === "" ? below : [value, ...below]).join("\n");
  return part.kind === "tag" ? text.replace(`</${part.name}>`, "").trimEnd() : text;
}
