import type { Moment } from "../../base/text/time";
import { LABELS, OBSERVED_LABEL } from "../conventions";
import { escapeFrontMatter, escapeText } from "../escapes";
import type { FileRef, Words } from "../model";
import { needsLabel } from "../read/labels";
import { isPlaceholder } from "../read/values";

const STARTS_A_BLOCK = /^(?:```|~~~|#{1,6}\s|(?:[-*+]|\d{1,9}[.)])\s|[>|])/;

export function item(text: string, marker = "-"): string {
  return indented(escapeText(text), marker);
}

export function labelled(label: string, text: string, marker = "-"): string {
  const below = text.includes("\n") && STARTS_A_BLOCK.test(text);
  return indented(`${label}:${below ? "\n" : " "}${escapeText(text)}`, marker);
}

/** Every further line of an item is indented, so that no text can end the item or start a section. */
function indented(text: string, marker: string): string {
  const indent = " ".repeat(marker.length + 1);
  const [first, ...rest] = text.split("\n");
  return [`${marker} ${first}`, ...rest.map((line) => line && indent + line)].join("\n");
}

/** An item in a section that already says what it is. It is labelled only where it would be misread. */
export function wordItem(field: keyof Words, text: string, marker = "-"): string {
  const wouldBeMisread = needsLabel(text) || isPlaceholder(text) || STARTS_A_BLOCK.test(text);
  return wouldBeMisread ? labelled(LABELS[field], text, marker) : item(text, marker);
}

export function observedItem(sentence: string): string {
  return labelled(OBSERVED_LABEL, sentence);
}

export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestRun(text) + 1);
  const padding = /^[` ]|[` ]$/.test(text) ? " " : "";
  return ticks + padding + text + padding + ticks;
}

export function fileSpan({ path, line }: FileRef): string {
  return codeSpan(line === null ? path : `${path}:${line}`);
}

/** Lines that each start with a status or a commit id, and so never with a fence. */
export function fenced(language: string, lines: readonly string[]): string[] {
  return ["```".concat(language), ...lines.map(escapeText), "```"];
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** `2026-05-13 11:42:33 +0800`. */
export function timestamp(moment: Moment | "never"): string {
  if (moment === "never") return moment;
  return moment.iso
    .replace("T", " ")
    .replace(/Z$/, " +0000")
    .replace(/(?<=:\d\d)([+-]\d\d):(\d\d)$/, " $1$2");
}

const MISREAD_BY_YAML =
  /^[\s!"#%&'*,>@[\]`{|}]|^[-?:](?:\s|$)|:(?:\s|$)|\s#|\s$|^(?:true|false|yes|no|on|off|null|~|[-+.\d][\d._:ex+-]*)$/i;

/** A front matter value, quoted only where a YAML reader would fail or take it for something other than text. */
export function frontMatterValue(text: string): string {
  const escaped = escapeFrontMatter(text);
  return MISREAD_BY_YAML.test(escaped) ? JSON.stringify(escaped) : escaped;
}
