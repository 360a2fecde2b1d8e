import { CheckpointError } from "../../base/errors";
import { foldersAbove, isAtOrBelow } from "../../base/files/paths";
import { nameSome } from "../../base/text/words";
import { lookUpObjects } from "../../git/objects";
import { type Project, requireRepository } from "../../project/project";
import { contentOf } from "../../turns/content";
import type { Turn } from "../../turns/model";
import type { Comparison } from "../compare/compare";
import { changeOf, describeShared, remarksOn } from "./describe";

/** What a turn changed, in the form in which two checkpoints are compared. */
export async function compareTurn(project: Project, turn: Turn, paths?: readonly string[]): Promise<Comparison> {
  if (paths) refuseUnchangedPaths([turn], paths);
  const commit = await conversionCommit(project, turn);
  const places = new Set(paths);
  const files = turn.files.filter(({ path }) => !paths || isAtOrBelow(path, places));
  return {
    differences: files.map((file) => ({
      path: file.path,
      change: changeOf(file),
      before: contentOf(file.before, commit),
      after: contentOf(file.after, commit),
    })),
    withNow: false,
    unsaved: [],
    untitled: [],
    notices: [...remarksOn(project.settings, turn), ...describeShared(files)].map((message) => ({
      code: "turn",
      message,
    })),
  };
}

/** Whose attributes convert the committed versions. The turn's own HEAD may have been rewritten since. */
export async function conversionCommit(project: Project, { head }: Turn): Promise<string | null> {
  const found = await lookUpObjects(requireRepository(project), ["HEAD^{commit}", ...(head ? [head] : [])]);
  return found.find((object) => object !== null)?.id ?? null;
}

/** A mistyped path would otherwise select nothing, and look like success. */
export function refuseUnchangedPaths(turns: readonly Turn[], paths: readonly string[]): void {
  const changed = turns.flatMap(({ files, leftOut }) => [...files, ...leftOut].map(({ path }) => path));
  const known = new Set(changed.flatMap((path) => [path, ...foldersAbove(path)]));
  const unknown = paths.filter((path) => !known.has(path));
  if (unknown.length === 0) return;
  throw new CheckpointError(
    "no-such-path",
    `${turns.length === 1 ? "That turn" : "Those turns"} did not change ${nameSome(unknown)}.`,
    "Run checkpoint turns -- PATH to see which turns changed a file.",
  );
}
