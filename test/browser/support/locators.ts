import type { Locator } from "playwright-core";

/** A string matches the whole text, so that "Save" never finds "Quick Save". */
export type Text = string | RegExp;

export function exactly(text: Text) {
  return typeof text === "string" ? new RegExp(`^\\s*${text.replace(/[^\w\s]/g, "\\$&")}\\s*$`) : text;
}

/** The rows of a list that have this label. */
export function rowsLabelled(rows: Locator, label: Text) {
  return rows.filter({ has: rows.page().locator(".label-name", { hasText: exactly(label) }) });
}

export async function texts(elements: Locator) {
  return (await elements.allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());
}

/** Repeats a gesture that the workbench can lose, as when a row is redrawn under the pointer or the focus moves. */
export async function retried(gesture: (soon: { timeout: number }) => Promise<void>) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await gesture({ timeout: 1_500 * attempt });
    } catch (error) {
      if (attempt === 7) throw error;
    }
  }
}
