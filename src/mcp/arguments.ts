import * as z from "zod";
import type { Purpose } from "../core/select/rule";
import { type Selected, selectCheckpoint } from "../core/select/select";
import type { Call } from "./tool";

export const ID = z
  .string()
  .optional()
  .describe("A checkpoint's id, or a unique part of it. By default, this session's own, else this branch's latest.");

/** Models often send one string where a list is declared, or the whole list as JSON inside one. */
export function list(what: string): z.ZodOptional<z.ZodType<string[]>> {
  return z
    .preprocess((given) => (typeof given === "string" ? itemsIn(given) : given), z.array(z.string()))
    .optional()
    .describe(what);
}

/** The checkpoint that `id` names, else the one that the calling session means. */
export function select(
  { project, folder, session }: Call,
  purpose: Purpose,
  id: string | undefined,
): Promise<Selected> {
  return selectCheckpoint(project, { purpose, query: id || undefined, folder, session });
}

function itemsIn(text: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(text));
  } catch {
    return [text];
  }
}
