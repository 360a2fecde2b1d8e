import * as z from "zod";
import { maskCredentials } from "../core/base/secrets/credentials";
import { ID, select } from "./arguments";
import { lineOf, ROW, rowOf } from "./rows";
import type { AddTool } from "./tool";

const PAGE = 20_000;

export function addShowTool(addTool: AddTool): void {
  addTool({
    name: "show",
    title: "Read a checkpoint's whole note",
    description:
      "Read a checkpoint's whole note, with its verdict. Use it when the briefing from resume left out something " +
      "that you need. A long note comes in parts.",
    effect: "reads",
    input: { id: ID, offset: z.number().int().min(0).optional().describe("The nextOffset of the part before.") },
    output: { ...ROW, note: z.string(), nextOffset: z.number().nullable() },
    run: async ({ id, offset = 0 }, call) => {
      const { checkpoint, notices } = await select(call, "read", id);
      // Masked first, since half of a credential is no longer recognised.
      const characters = Array.from(maskCredentials(checkpoint.note.body).trim());
      const note = characters.slice(offset, offset + PAGE).join("");
      const nextOffset = offset + PAGE < characters.length ? offset + PAGE : null;
      const more = nextOffset === null ? [] : [`The note goes on. For the rest, call again with offset: ${nextOffset}`];
      return {
        text: [lineOf(checkpoint, call.project.now()), note, ...more].join("\n\n"),
        data: { ...rowOf(checkpoint), note, nextOffset },
        notices: [...notices, ...checkpoint.note.problems],
      };
    },
  });
}
