import { FILLER } from "../../../notes/conventions";
import type { Analysis } from "../../../notes/read/analyse";
import type { Outline } from "../../../notes/read/outline";
import { HEADINGS } from "../../../notes/write/add-words";
import { fillerOf, placeholderItem } from "../../../notes/write/lay-out";
import { fieldsIn, type SectionLayout } from "../../../notes/write/layouts";
import { item } from "../../../notes/write/markdown";
import {
  below,
  endOfText,
  findRegion,
  headingName,
  layoutOf,
  lineForSection,
  topOf,
} from "../../../notes/write/regions";
import { type Finding, type Fix, insertionAbove, lineSpan, UPDATE } from "../finding";

const REQUIRED_KEYS = ["title", "created_at", "checkpoint_schema", "branch"];
const KNOWN_VALUES: Readonly<Record<string, string>> = { checkpoint_schema: "agent-handoff/v1" };

/** What the note's format asks for and the note lacks. */
export function structureFindings(analysis: Analysis, saysTodo: (line: number) => boolean): Finding[] {
  const { outline } = analysis;
  const required = layoutOf(outline).filter(({ heading, optional }) => heading?.startsWith("## ") && !optional);
  const lacking = required.filter((section) => !hasText(outline, section));
  const lacksNextSection = lacking.some(({ own }) => own === "next");
  return [
    ...missingKeys(outline),
    ...lacking.map((section) => lackingSection(outline, section)),
    ...(lacksNextSection ? [] : missingNextStep(analysis, saysTodo)),
  ];
}

function missingKeys(outline: Outline): Finding[] {
  const { format, parts, frontMatter, lines } = outline;
  if (format !== "agent-handoff") return [];
  if (!frontMatter) {
    const message = `The front matter is missing. It needs ${REQUIRED_KEYS.join(", ")}.`;
    return [{ code: "missing-field", message, span: lineSpan(lines, 0), fixes: [] }];
  }
  const given = new Map(parts.filter(({ kind }) => kind === "field").map((part) => [part.name.toLowerCase(), part]));
  return REQUIRED_KEYS.filter((key) => !given.get(key)?.value).map((key) => {
    const value = KNOWN_VALUES[key];
    const canAdd = value !== undefined && !given.has(key);
    const mending = key === "created_at" || key === "branch" ? [UPDATE] : [];
    return {
      code: "missing-field",
      message: `The front matter has no ${key}.`,
      span: lineSpan(lines, given.get(key)?.line ?? frontMatter.start),
      fixes: canAdd ? [insertionAbove(`Add ${key}`, lines, frontMatter.end - 1, [`${key}: ${value}`])] : mending,
    };
  });
}

function hasText(outline: Outline, section: SectionLayout): boolean {
  const heading = findRegion(outline, section)?.heading;
  return Boolean(heading && (heading.value !== "" || heading.end > below(outline, heading)));
}

function lackingSection(outline: Outline, section: SectionLayout): Finding {
  const name = headingName(section.heading ?? "");
  const region = findRegion(outline, section);
  const [field] = fieldsIn(section);
  const placeholder = field && placeholderItem(field, field !== section.own);
  const filler = fillerOf(section).length > 0 ? fillerOf(section) : [item(FILLER)];
  const at = region?.start ?? lineForSection(outline, section);
  const fill = (title: string, lines: readonly string[]): Fix =>
    insertionAbove(title, outline.lines, at, region ? lines : ["", `## ${name}`, ...lines]);
  const consequence = section.own === "next" ? ", so there is no next step" : "";
  return {
    code: region ? "empty-section" : "missing-section",
    message: `The section "${name}" is ${region ? "empty" : "missing"}${consequence}.`,
    span: lineSpan(outline.lines, region?.heading?.line ?? titleLine(outline)),
    fixes: [
      ...(placeholder ? [fill(region ? `Fill in "${name}"` : `Add "${name}" and fill it in`, [placeholder])] : []),
      fill(region ? "Say that nothing was recorded" : `Add "${name}" with nothing recorded`, filler),
    ],
  };
}

/** A note that says outright that none was recorded is whole, and a placeholder is reported as one. */
function missingNextStep({ outline, passages }: Analysis, saysTodo: (line: number) => boolean): Finding[] {
  if (passages.some(({ field }) => field === "next")) return [];
  const { lines, parts, start, end } = outline;
  const place = parts.find(({ meaning, superseded }) => (meaning === "next" || meaning === "first") && !superseded);
  const said = place ? lines.slice(place.line, place.end) : [];
  if (place && said.some((line, offset) => line.includes(FILLER) || saysTodo(place.line + offset))) return [];
  const step = placeholderItem("next", false) ?? "";
  const [at, text] =
    place?.kind === "heading"
      ? [place.end, [step]]
      : [endOfText(outline, start, end), ["", `## ${HEADINGS.next}`, step]];
  return [
    {
      code: "no-next-step",
      message: "The note has no next step.",
      span: lineSpan(lines, place?.line ?? titleLine(outline)),
      fixes: [insertionAbove("Write the next step", lines, at, text)],
    },
  ];
}

function titleLine(outline: Outline): number {
  return Math.max(outline.start, topOf(outline) - 1);
}
