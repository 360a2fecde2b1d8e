import * as z from "zod";
import { writtenBy } from "../core/select/rule";
import type { Query } from "../core/select/select";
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

/** With no id, a call means its session's checkpoint: another agent may have saved on the same branch since. */
export function queryOf(id: string | undefined, { session }: Call): Query | undefined {
  return id || (session ? (found) => writtenBy(found, session)?.absolutePath : undefined);
}

function itemsIn(text: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(text));
  } catch {
    return [text];
  }
}
