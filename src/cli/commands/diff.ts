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
import { compareFork, compareForks, type Fork, findFork, forkNamed } from "../../core/actions/forks";
import { showPath } from "../../core/actions/restore";
import { compareTurn, namesTurn, noSuchTurn, openTurn } from "../../core/actions/turns";
import { CheckpointError, type Problem } from "../../core/base/errors";
import { count } from "../../core/base/text/words";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Repository } from "../../core/git/repository";
import { requireRepository } from "../../core/project/project";
import { readUnsaved } from "../../core/snapshots/open";
import { TURN_ID } from "../../core/turns/model";
import { addCommand, type Call, type Outcome, select } from "../command";
import { type Operands, readOperands } from "../operands";
import { print, type Style, say, sayNotices, styled } from "../output";

export function addDiffCommand(program: Command): void {
  addCommand<{ stat?: boolean; unsaved?: boolean }>(program, {
    usage: "diff [id] [other-id] [paths...]",
    summary: "Show what changed since a checkpoint, between two, in a turn or in a fork",
    details: "Commits and uncommitted work both count. Paths go after --.",
    examples: [
      "checkpoint diff --stat",
      "checkpoint diff chat-routing -- src",
      "checkpoint diff auth-1 auth-2",
      "checkpoint diff t3f9a1c    # what one prompt changed",
      "checkpoint diff auth-fork-1    # what a fork changed",
      "checkpoint diff auth-fork-1 auth-fork-2",
    ],
    addOptions: (command) =>
      command
        .usage("[options] [id] [other-id] [-- paths...]")
        .option("--stat", "list the files with their counts of lines")
        .option("--unsaved", "print the unsaved editor text that the checkpoint holds"),
    run: async (call) => {
      const { project, options } = call;
      const repo = requireRepository(project);
      const { ids, paths } = readOperands(call, 2);
      const { comparison, sides, notices } = await compareNamed(call, ids, paths);
      if (options.unsaved) return showUnsaved(repo, comparison);
      if (!options.json && !options.stat) {
        if (comparison.differences.length === 0) say("No differences.");
        else await readPatch(repo, comparison, printPatch);
        sayNotices(notices);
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
          ...sides,
          files,
          patch: options.stat ? null : await readPatch(repo, comparison, readText),
        }),
        text: () => describeCounts(files),
        notices,
      };
    },
  });
}

type Compared = { readonly comparison: Comparison; readonly sides: object; readonly notices: readonly Problem[] };

async function compareNamed(call: Call<unknown>, ids: Operands["ids"], paths: Operands["paths"]): Promise<Compared> {
  const { project } = call;
  const [first, second] = ids;
  const turnId = ids.find((id) => namesTurn(project, id));
  if (turnId !== undefined) {
    if (second !== undefined)
      throw new CheckpointError(
        "usage",
        "A turn is shown by itself.",
        `Run checkpoint diff ${turnId}, with any paths after --.`,
      );
    const { turn } = await openTurn(project, turnId);
    const comparison = await compareTurn(project, turn, paths);
    return { comparison, sides: { turn: turn.id }, notices: comparison.notices };
  }
  if (first !== undefined && ids.some((id) => forkNamed(project, id, call.folder)))
    return compareWithFork(call, first, second, paths);
  const { checkpoint: from, notices } = await select(call, "read", first).catch((error: unknown) => {
    const isMissing = error instanceof CheckpointError && error.code === "not-found";
    throw isMissing && first !== undefined && TURN_ID.test(first) ? noSuchTurn(first) : error;
  });
  const to = second === undefined ? undefined : (await select(call, "read", second)).checkpoint;
  const comparison = await compare(project, { from, to, paths });
  return {
    comparison,
    sides: { from: from.id, to: to?.id ?? null },
    notices: [...notices, ...comparison.notices, ...unsavedTextNotices(comparison, from.id)],
  };
}

async function compareWithFork(
  call: Call<unknown>,
  first: string,
  second: string | undefined,
  paths: Operands["paths"],
): Promise<Compared> {
  const { project, folder } = call;
  const named = async (id: string): Promise<Fork | JudgedCheckpoint> =>
    forkNamed(project, id, folder) ?? (await select(call, "read", id)).checkpoint;
  const nameOf = (side: Fork | JudgedCheckpoint): string => ("isGone" in side ? side.branch : side.id);
  if (second === undefined) {
    const fork = findFork(project, first, folder);
    const comparison = await compareFork(project, fork, { paths });
    return { comparison, sides: { fork: fork.branch }, notices: comparison.notices };
  }
  const [from, to] = [await named(first), await named(second)];
  const comparison = await compareForks(project, from, to, { paths });
  return { comparison, sides: { from: nameOf(from), to: nameOf(to) }, notices: comparison.notices };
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
