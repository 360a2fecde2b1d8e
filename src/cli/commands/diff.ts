import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text as readText } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import {
  type Comparison,
  compare,
  countLines,
  type Difference,
  type LineCounts,
  readPatch,
  unsavedTextNotices,
} from "../../core/actions/compare";
import { showPath } from "../../core/actions/restore";
import { count } from "../../core/base/text/words";
import type { Repository } from "../../core/git/repository";
import { requireRepository } from "../../core/project/project";
import { readUnsaved } from "../../core/snapshots/open";
import { addCommand, type Outcome, select } from "../command";
import { readOperands } from "../operands";
import { print, type Style, say, sayNotices, styled } from "../output";

export function addDiffCommand(program: Command): void {
  addCommand<{ stat?: boolean; unsaved?: boolean }>(program, {
    usage: "diff [id] [other-id] [paths...]",
    summary: "Show what changed from a checkpoint to now, or to another checkpoint",
    details: "Commits and uncommitted work both count. Paths go after --.",
    examples: ["checkpoint diff --stat", "checkpoint diff chat-routing -- src", "checkpoint diff auth-1 auth-2"],
    addOptions: (command) =>
      command
        .usage("[options] [id] [other-id] [-- paths...]")
        .option("--stat", "list the files with their counts of lines")
        .option("--unsaved", "print the unsaved editor text that the checkpoint holds"),
    run: async (call) => {
      const { project, options } = call;
      const repo = requireRepository(project);
      const { ids, paths } = readOperands(call, 2);
      const { checkpoint: from, notices } = await select(call, "read", ids[0]);
      const to = ids[1] === undefined ? undefined : (await select(call, "read", ids[1])).checkpoint;
      const comparison = await compare(project, { from, to, paths });
      if (options.unsaved) return showUnsaved(repo, comparison);
      const allNotices = [...notices, ...comparison.notices, ...unsavedTextNotices(comparison, from.id)];
      if (!options.json && !options.stat) {
        if (comparison.differences.length === 0) say("No differences.");
        else await readPatch(repo, comparison, printPatch);
        sayNotices(allNotices);
        return null;
      }
      const counts = await countLines(repo, comparison);
      const files = comparison.differences.map(({ path, change }) => ({
        path,
        change,
        added: null,
        removed: null,
        ...counts.get(path),
      }));
      return {
        json: async () => ({
          from: from.id,
          to: to?.id ?? null,
          files,
          patch: options.stat ? null : await readPatch(repo, comparison, readText),
        }),
        text: () => describeCounts(files),
        notices: allNotices,
      };
    },
  });
}

/** A pipe gets the very bytes, so that git apply can take them. A terminal gets colours, and no control character. */
async function printPatch(patch: Readable): Promise<void> {
  if (!process.stdout.isTTY) return pipeline(patch, process.stdout, { end: false });
  for await (const line of createInterface({ input: patch, crlfDelay: Infinity })) {
    const style = LINE_STYLES.find(([start]) => start.test(line))?.[1];
    print(style ? styled(style, line) : line);
  }
}

const LINE_STYLES: readonly (readonly [RegExp, Style])[] = [
  [/^(?:diff |--- |\+\+\+ )/, "bold"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

function describeCounts(files: readonly (Pick<Difference, "path" | "change"> & LineCounts)[]): string {
  if (files.length === 0) return "No differences.";
  const sum = (side: keyof LineCounts): number => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const rows = files.map(({ path, change, added, removed }) => {
    const lines = added === null ? "binary" : `${styled("green", `+${added}`)} ${styled("red", `-${removed}`)}`;
    return `  ${change.padEnd("modified".length)}  ${showPath(path)}  ${lines}`;
  });
  return [
    ...rows,
    `${count(files.length, "file")} changed, ${count(sum("added"), "line")} added, ${sum("removed")} removed.`,
  ].join("\n");
}

async function showUnsaved(repo: Repository, { unsaved }: Comparison): Promise<Outcome> {
  const texts = await readUnsaved(repo, unsaved);
  return {
    json: () => texts,
    text: () =>
      texts
        .map(({ path, name, text }) => `${styled("bold", `==> ${showPath(path ?? name)} <==`)}\n${text}`)
        .join("\n") || "The checkpoint holds no unsaved text.",
  };
}
