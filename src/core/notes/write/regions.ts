import type { Outline } from "../read/outline";
import type { Part } from "../read/parts";
import { LAYOUTS, type SectionLayout } from "./layouts";

/** A section's own lines: those after its heading and before any subsection, less blank lines at the end. */
export type Region = {
  readonly section: SectionLayout;
  /** Null for what stands above the first section. */
  readonly heading: Part | null;
  readonly start: number;
  readonly end: number;
};

export function layoutOf({ format }: Outline): readonly SectionLayout[] {
  return format === "free-form" ? [] : LAYOUTS[format];
}

export function headingName(heading: string): string {
  return heading.replace(/^#+ /, "");
}

export function findRegion(outline: Outline, section: SectionLayout): Region | null {
  const headings = outline.parts.filter((part) => part.kind === "heading" && !part.superseded);
  const name = section.heading && headingName(section.heading).toLowerCase();
  const heading = headings.find((part) => part.name.toLowerCase() === name) ?? null;
  if (name !== null && !heading) return null;
  const start = heading ? below(outline, heading) : topOf(outline);
  const following = headings.find((part) => part.line >= start)?.line ?? outline.end;
  return { section, heading, start, end: endOfText(outline, start, following) };
}

/** The line after a heading, and after its underline if it has one. */
export function below({ blocks, lines }: Outline, heading: Part): number {
  const next = heading.line + 1;
  return blocks[next]?.kind === "mark" && /^\s*[=-]+\s*$/.test(lines[next] ?? "") ? next + 1 : next;
}

/** The line after the note's front matter and title. */
export function topOf(outline: Outline): number {
  const title = outline.parts.find(({ kind, meaning }) => kind === "heading" && meaning === "title");
  return Math.max(outline.start, outline.frontMatter?.end ?? 0, title ? below(outline, title) : 0);
}

export function endOfText({ lines }: Outline, start: number, limit: number): number {
  let end = limit;
  while (end > start && (lines[end - 1] ?? "").trim() === "") end--;
  return end;
}

/** Where a section that the note lacks belongs: before the next one that it has. */
export function lineForSection(outline: Outline, section: SectionLayout): number {
  const layout = layoutOf(outline);
  const later = layout.slice(layout.indexOf(section) + 1).map((each) => findRegion(outline, each)?.heading);
  return endOfText(outline, outline.start, later.find(Boolean)?.line ?? outline.end);
}

export function linesIn({ start, end }: Pick<Region, "start" | "end">): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}

/** No line is indented under it, and it is nested in no other item. */
export function standsAlone(outline: Outline, line: number): boolean {
  const holder = outline.blocks[line]?.item;
  if (!holder) return true;
  if (holder.line !== line || holder.parent) return false;
  return !outline.lines.slice(line + 1, holder.end).some((text) => /^\s+\S/.test(text));
}
