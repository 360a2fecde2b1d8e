import { rm } from "node:fs/promises";
import { writeFailure } from "../../base/errors";
import { relativeInside } from "../../base/files/paths";
import { count, listLines, nameSome } from "../../base/text/words";
import type { Project } from "../../project/project";

/** Something that a cleanup leaves, and tells the user about. */
export type Kept = { readonly name: string; readonly because: string };

/** A heading and its rows, as both kinds of cleanup show their plan. */
export type PlanPart = readonly [heading: string, rows: readonly string[]];

export function describeParts(parts: readonly PlanPart[]): string[] {
  return parts.flatMap(([heading, rows]) => (rows.length > 0 ? [heading, ...listLines(rows, Infinity)] : []));
}

export function describeKept({ name, because }: Kept): string {
  return `${name}: ${because}`;
}

export function nameIn({ root }: Project, absolute: string): string {
  return relativeInside(root, absolute) ?? absolute;
}

export async function removeFiles(project: Project, files: readonly string[]): Promise<void> {
  for (const file of files) {
    await rm(file, { recursive: true, force: true }).catch((error: unknown) => {
      throw writeFailure(error, nameIn(project, file));
    });
  }
}

/** "3 notes and 1 fork", leaving out what there is none of. */
export function countAll(amounts: readonly (readonly [amount: number, noun: string])[]): string {
  const some = amounts.flatMap(([amount, noun]) => (amount > 0 ? [count(amount, noun)] : []));
  return nameSome(some, some.length);
}
