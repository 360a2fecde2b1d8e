import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { structuredPatch } from "diff";
import { Source } from "../../src/core/freshness/code/source";
import { judgeFile } from "../../src/core/freshness/judge";
import { regionFactsOf } from "../../src/core/freshness/regions/gather";
import type { Lines } from "../../src/core/freshness/regions/in-play";
import type { Draw } from "./history";
import { type Unit, unitsOf } from "./parser";

const VIEW = 40;

export const KINDS = ["A named line", "Lines in view", "Edits, then committed", "Edits, then a pull"] as const;

/** `isChanged` is the parser's answer, and `warns` ours. */
export type Case = { kind: (typeof KINDS)[number]; isChanged: boolean; warns: boolean; detail: string };

type Texts = { base: string; saved: string; head: string; working: string };

/** At most one case of each kind. None where the parser fails. */
export async function casesOf(draw: Draw, random: (below: number) => number): Promise<Case[]> {
  const { path, before, after, later } = draw;
  const [old, units, now] = [await unitsOf(path, before), await unitsOf(path, after), await unitsOf(path, later)];
  if (!old || !units || !now) return [];
  const countIn = (all: Unit[], { key }: Unit) => all.filter((each) => each.key === key).length;
  const sources = new Map<string, Source>();
  const caseOf = (kind: Case["kind"], inPlay: Unit[], texts: Texts, lines: Partial<Lines>, conflicts = false) => {
    if (inPlay.length === 0) return [];
    const changed = inPlay.filter((unit) => countIn(now, unit) < countIn(units, unit));
    const { makes, regions, change, conflict } = verdictOn(path, texts, lines, sources);
    const ours = regions.filter((each) => each.change !== "unchanged").map((each) => `${each.name} ${each.change}`);
    const detail = JSON.stringify({
      ...lines,
      parser: changed.map(({ first }) => first + 1),
      conflicts,
      change,
      conflict,
      ours,
    });
    return [{ kind, isChanged: conflicts || changed.length > 0, warns: makes === "stale", detail }];
  };

  const lines = after.split("\n").map((_, index) => index);
  const inFunctions = lines.filter((line) => unitAt(units, line)?.kind === "function");
  const line = inFunctions[random(inFunctions.length || 1)];
  const top = random(Math.max(1, lines.length - VIEW));
  const inView = lines.slice(top, top + VIEW).flatMap((each) => unitAt(units, each) ?? []);
  const clean = { base: after, saved: after, head: later, working: later };
  const edited = editedUnits(before, after, units, old);
  // The commit, taken backwards, is a real edit on which the later commits do not build.
  const merged = edited.length > 0 ? merge(before, after, later) : null;
  // Where the pull only repeats the edit, or the edit the pull, there is nothing to measure.
  const pulled = { base: after, saved: before, head: later, working: merged ?? later };
  return [
    ...caseOf(KINDS[0], line === undefined ? [] : [unitAt(units, line)], clean, { named: [[line + 1, line + 1]] }),
    ...caseOf(
      KINDS[1],
      [...new Set(inView)].filter(({ kind }) => kind !== "import"),
      clean,
      { visible: [[top + 1, top + VIEW]] },
    ),
    ...caseOf(KINDS[2], edited, { ...clean, base: before }, {}),
    ...caseOf(KINDS[3], merged === later || merged === before ? [] : edited, pulled, {}, merged === null),
  ];
}

/** The product's own verdict on a file, where each text stands for its blob id. */
function verdictOn(path: string, texts: Texts, lines: Partial<Lines>, sources: Map<string, Source>) {
  const [base, saved, head, working] = [texts.base, texts.saved, texts.head, texts.working].map(
    (text) => sources.get(text) ?? sources.set(text, new Source(path, text)).get(text),
  );
  const inRegions = regionFactsOf(
    { base, saved, recorded: saved, head, working },
    { named: [], visible: [], ...lines },
    { candidates: () => [], read: () => null },
  );
  const unusual = { foundAt: null, movedTo: null, isInConflict: false, pausedIn: null };
  return judgeFile({ path, ...texts, recorded: texts.saved, blobs: texts, ...unusual, inRegions });
}

/** The innermost. */
function unitAt(units: Unit[], line: number): Unit | undefined {
  return units.findLast(({ first, last }) => first <= line && line <= last);
}

/** The units of `after` around what differs from `before`. */
function editedUnits(before: string, after: string, units: Unit[], old: Unit[]): Unit[] {
  const around = structuredPatch("", "", before, after, "", "", { context: 0 }).hunks.flatMap(
    ({ newStart, newLines }) =>
      newLines > 0
        ? Array.from({ length: newLines }, (_, offset) => unitAt(units, newStart - 1 + offset))
        : [unitAt(units, newStart - 2), unitAt(units, newStart - 1)],
  );
  return [...new Set(around)].filter((unit) => unit && !old.some(({ key }) => key === unit.key));
}

/** Git's own merge. Null when it conflicts. */
function merge(ours: string, base: string, theirs: string): string | null {
  const folder = mkdtempSync(join(tmpdir(), "checkpoint-regions-"));
  for (const [name, text] of Object.entries({ ours, base, theirs })) writeFileSync(join(folder, name), text);
  const { status, stdout } = spawnSync("git", ["merge-file", "--stdout", "ours", "base", "theirs"], { cwd: folder });
  rmSync(folder, { recursive: true });
  return status === 0 ? stdout.toString() : null;
}
