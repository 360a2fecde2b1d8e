import * as z from "zod";
import { checkpointJson } from "../core/actions/list";
import { maskCredentials } from "../core/base/secrets/credentials";
import { describeAge } from "../core/base/text/time";
import { escapeControls, oneLine, shorten } from "../core/base/text/words";
import type { JudgedCheckpoint } from "../core/freshness/model";

/** What every result says of a checkpoint, under the names that the command line's JSON uses. */
export const ROW = {
  id: z.string(),
  path: z.string(),
  title: z.string(),
  createdAt: z.string().nullable(),
  branch: z.string().nullable(),
  author: z.string().nullable(),
  automatic: z.boolean(),
  nextStep: z.string().nullable(),
  freshness: z.looseObject({
    verdict: z.enum(["fresh", "drifted", "stale", "elsewhere", "unknown"]),
    summary: z.string(),
  }),
};

type Row = z.infer<z.ZodObject<typeof ROW>>;

const LONGEST_TEXT = 300;

/** A checkpoint in a few fields, since every word of a result is paid for in the model's context. */
export function rowOf(checkpoint: JudgedCheckpoint): Row {
  const { id, path, title, createdAt, branch, author, automatic, nextStep, freshness } = checkpointJson(checkpoint);
  return {
    id,
    path,
    title: shortened(title),
    createdAt,
    branch,
    author,
    automatic,
    nextStep: nextStep && shortened(nextStep),
    freshness: { verdict: freshness.verdict, summary: escapeControls(freshness.summary) },
  };
}

export function lineOf(checkpoint: JudgedCheckpoint, now: Date): string {
  const { id, title, branch, author, automatic, nextStep, freshness } = rowOf(checkpoint);
  const facts = [
    describeAge(checkpoint.instant, now),
    branch && `on ${branch}`,
    author && `by ${author}`,
    automatic && "automatic",
  ];
  const verdict = freshness.summary ? `${freshness.verdict} (${freshness.summary})` : freshness.verdict;
  const next = nextStep ? ` Next: ${JSON.stringify(nextStep)}` : "";
  return escapeControls(`${id}: ${verdict}. ${JSON.stringify(title)}, ${facts.filter(Boolean).join(", ")}.${next}`);
}

/** Masked first, since half of a credential is no longer recognised. */
function shortened(text: string): string {
  return shorten(oneLine(maskCredentials(text)), LONGEST_TEXT);
}
