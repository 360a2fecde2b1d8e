import { readFile, writeFile } from "node:fs/promises";
import type { Scratch } from "../snapshots/content";

/** Replaces the base's lines from `start` up to `end`, counted from 0. Where those are equal, it inserts. */
type Edit = { readonly start: number; readonly end: number; readonly lines: readonly string[] };

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;

/**
 * Merges changes that stand next to each other, which `git merge-file` calls a conflict. One turn so often goes on where
 * the last one stopped that hardly any could be taken back alone. Null when both sides changed the same line, or put
 * different lines in the same place.
 */
export async function mergeTouchingLines(scratch: Scratch, locations: readonly string[]): Promise<Buffer | null> {
  const [ours = "", base = "", theirs = ""] = locations;
  const edits = [...(await editsBetween(scratch, base, ours)), ...(await editsBetween(scratch, base, theirs))];
  const lines = await linesOf(base);
  const parts: (readonly string[])[] = [];
  let last: Edit | undefined;
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (last?.start === edit.start && last.end === edit.end) {
      if (last.lines.join("") === edit.lines.join("")) continue;
      return null;
    }
    if (last && edit.start < last.end) return null;
    parts.push(lines.slice(last?.end ?? 0, edit.start), edit.lines);
    last = edit;
  }
  const merged = [...parts.flat(), ...lines.slice(last?.end ?? 0)];
  // A last line with no line end would run into the line that now follows it.
  return merged.slice(0, -1).every((line) => line.endsWith("\n")) ? Buffer.from(merged.join(""), "latin1") : null;
}

async function editsBetween(scratch: Scratch, base: string, changed: string): Promise<Edit[]> {
  // The user's settings could have git convert line ends, or join hunks, before it compares.
  const settings = scratch.newPath();
  await writeFile(settings, "");
  const env = { GIT_CONFIG_GLOBAL: settings, GIT_CONFIG_NOSYSTEM: "1" };
  const plain = ["--text", "--no-ext-diff", "--no-textconv", "--no-color", "--inter-hunk-context=0", "--minimal"];
  const patch = await scratch.repo.git
    .at(scratch.folder)
    .text(["diff", "--no-index", "--unified=0", ...plain, "--", base, changed], { env, allowExit: [1] });
  const lines = await linesOf(changed);
  const headers = patch.split("\n").filter((line) => line.startsWith("@@ "));
  return [...headers.join("\n").matchAll(HUNK)].flatMap(([, oldLine, oldCount = "1", newLine, newCount = "1"]) => {
    const [removed, added] = [Number(oldCount), Number(newCount)];
    const [start, from] = [Number(oldLine) - Math.sign(removed), Number(newLine) - Math.sign(added)];
    const fresh = lines.slice(from, from + added);
    // As many lines as before are taken to be the same lines, each rewritten.
    return removed === added
      ? fresh.map((line, offset) => ({ start: start + offset, end: start + offset + 1, lines: [line] }))
      : [{ start, end: start + removed, lines: fresh }];
  });
}

/** As Latin-1, which keeps every byte, each with its line end. */
async function linesOf(location: string): Promise<string[]> {
  return (await readFile(location, "latin1")).match(/[^\n]*\n|[^\n]+/g) ?? [];
}
