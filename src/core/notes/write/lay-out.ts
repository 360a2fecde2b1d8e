import type { NoteFormat } from "../../project/settings";
import { FILLER, LABELS } from "../conventions";
import { escapeText } from "../escapes";
import type { NoteDraft, Words } from "../model";
import { fieldsIn, LAYOUTS, type SectionLayout } from "./layouts";
import { item, labelled, wordItem } from "./markdown";
import { promptFor } from "./prompts";

/** The private format states its goal on a line of its own. */
export const OBJECTIVE = "Objective: ";

/** The note without its state comment. The draft's text is already clean. */
export function layOut(format: NoteFormat, draft: NoteDraft, scaffold: boolean): string {
  const blocks = LAYOUTS[format].map((section) =>
    section.heading === null
      ? headLines(section, draft, scaffold)
      : [section.heading, ...linesOf(section, draft, scaffold)],
  );
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

export function textsOf(words: Partial<Words>, field: keyof Words): readonly string[] {
  const value = words[field] ?? [];
  return typeof value === "string" ? [value] : value;
}

export function fillerOf(section: SectionLayout): readonly string[] {
  return section.filler ?? [item(FILLER)];
}

/** With `withLabel`, each says which field it is, as it must outside its own section. */
export function itemsOf(field: keyof Words, texts: readonly string[], withLabel: boolean): string[] {
  return texts.map((text, index) =>
    withLabel ? labelled(LABELS[field], text) : wordItem(field, text, markerOf(field, index)),
  );
}

export function placeholderItem(field: keyof Words, withLabel: boolean): string | null {
  const prompt = promptFor(field);
  return prompt && `${markerOf(field, 0)} ${withLabel ? `${LABELS[field]}: ` : ""}${prompt}`;
}

/** Whether the text can follow a label outside a list, and be read back as it is. */
export function fitsOnALine(text: string): boolean {
  return !text.includes("\n") && wordItem("goal", text) === item(text);
}

function markerOf(field: keyof Words, index: number): string {
  return field === "next" ? `${index + 1}.` : "-";
}

function linesOf(section: SectionLayout, draft: NoteDraft, scaffold: boolean): readonly string[] {
  const lines = [
    ...(section.opening?.(draft) ?? []),
    ...fieldsIn(section).flatMap((field) => wordLines(field, field !== section.own, draft, scaffold)),
    ...(section.observed?.(draft.observed) ?? []),
  ];
  return lines.length > 0 ? lines : fillerOf(section);
}

/** Its label lines come before its items, since Markdown would take them into the item above. */
function headLines(section: SectionLayout, draft: NoteDraft, scaffold: boolean): string[] {
  const fields = fieldsIn(section);
  const { goal } = draft.words;
  const hasObjective = fields.includes("goal") && (goal === null || fitsOnALine(goal));
  const objective = goal === null ? (scaffold && promptFor("goal")) || FILLER : escapeText(goal);
  return [
    ...(section.opening?.(draft) ?? []),
    ...(hasObjective ? [OBJECTIVE + objective] : []),
    ...(section.observed?.(draft.observed) ?? []),
    ...fields.flatMap((field) => (field === "goal" && hasObjective ? [] : wordLines(field, true, draft, scaffold))),
  ];
}

function wordLines(field: keyof Words, withLabel: boolean, draft: NoteDraft, scaffold: boolean): string[] {
  const items = itemsOf(field, textsOf(draft.words, field), withLabel);
  const placeholder = scaffold && items.length === 0 && placeholderItem(field, withLabel);
  return placeholder ? [placeholder] : items;
}
