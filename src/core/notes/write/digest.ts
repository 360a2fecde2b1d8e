import { createHash } from "node:crypto";
import type { SectionLayout } from "./layouts";

/**
 * The state comment keeps this for each generated line, so that an update can tell them from lines that somebody
 * wrote or edited. It ignores what a formatter changes.
 */
export function lineDigestOf({ heading }: SectionLayout, line: string): string {
  const content = line.replace(/[\s\\*_-]+/g, "");
  return createHash("sha1").update(`${heading}\n${content}`).digest("hex").slice(0, 8);
}
