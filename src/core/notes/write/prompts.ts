import { SCAFFOLD_LABEL } from "../conventions";
import type { Words } from "../model";

const QUESTIONS: Partial<Record<keyof Words, string>> = {
  goal: "what this work is for, and how to tell that it is done",
  state: "what works, and what is half made",
  context: "constraints and corrections that the code does not show",
  verified: "a check that was run, and its result",
  notVerified: "what nobody has checked yet",
  next: "the first thing to do on coming back",
};

export function promptFor(field: keyof Words): string | null {
  const question = QUESTIONS[field];
  return question === undefined ? null : `${SCAFFOLD_LABEL}: ${question}`;
}

const PLACEHOLDER = new RegExp(`${SCAFFOLD_LABEL}: (?:${Object.values(QUESTIONS).join("|")})$`, "gm");

export function hasPrompt(text: string): boolean {
  return text.search(PLACEHOLDER) !== -1;
}

const NAMES: Partial<Record<keyof Words, string>> = { next: "next step", notVerified: "not verified" };

/** The names of the parts whose prompt is still in the text. */
export function promptsIn(text: string): string[] {
  if (!text.includes(`${SCAFFOLD_LABEL}: `)) return [];
  const found = new Set<string | null>(text.match(PLACEHOLDER));
  const fields = (Object.keys(QUESTIONS) as (keyof Words)[]).filter((field) => found.has(promptFor(field)));
  return fields.map((field) => NAMES[field] ?? field);
}

/** A scaffold in VS Code's snippet syntax, with a tab stop on each placeholder. */
export function scaffoldSnippet(scaffold: string): string {
  let stop = 0;
  return scaffold.replace(/[\\$}]/g, "\\$&").replace(PLACEHOLDER, (placeholder) => `\${${++stop}:${placeholder}}`);
}
