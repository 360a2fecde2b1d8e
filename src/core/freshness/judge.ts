import { UNREAD } from "../snapshots/working-tree";
import type { Facts, FileFacts, RegionFacts } from "./facts";
import type { FileChange, FileFreshness, Freshness, RegionChange, Verdict } from "./model";
import { explain } from "./reasons";

export function judge(facts: Facts): Freshness {
  const compared = facts.files.map(judgeFile);
  const verdict = verdictOf(facts, compared);
  // Here the files are another branch's, so they say nothing about the note.
  const files = verdict === "elsewhere" ? compared.map((file) => ({ ...file, makes: null })) : compared;
  const putAway = facts.files.filter((file) => file.pausedIn !== null && lacksSavedEdits(file));
  const paths = putAway.map(({ path }) => path);
  // Edits that were left uncommitted did not land with the branch.
  const isAllHere = !facts.paused && paths.length === 0 && files.every(({ change }) => change !== "work-missing");
  const landedIn = isAllHere ? facts.landedIn : null;
  return {
    verdict,
    putAway: paths,
    pausedIn: putAway[0]?.pausedIn ?? null,
    landedIn,
    ...explain(verdict, { ...facts, landedIn }, files, new Set(paths)),
    commitsSince: facts.since?.count ?? null,
    commits: facts.since?.commits ?? [],
    touching: verdict === "elsewhere" ? [] : facts.commitsTouching(touchedPaths(facts, files)),
    madeHere: facts.since?.madeHere ?? false,
    files: [...files, ...facts.uncompared.map((path) => outcome(path, "unknown", null))],
  };
}

function touchedPaths(facts: Facts, files: readonly FileFreshness[]): string[] {
  return files.flatMap(({ path, change, makes, renamedTo }, index) => {
    const { head, base } = facts.files[index] as FileFacts;
    const isElsewhere = change === "modified" && makes === "drifted";
    return head === base || isElsewhere ? [] : [path, ...(renamedTo ? [renamedTo] : [])];
  });
}

function lacksSavedEdits({ recorded, base, working, foundAt }: FileFacts): boolean {
  return recorded !== base && working !== recorded && foundAt === null;
}

export function judgeFile(file: FileFacts): FileFreshness {
  const whole = { ...judgeWhole(file), blobs: file.blobs };
  const judged = file.inRegions ? judgeByRegions(file, whole, file.inRegions) : whole;
  if (!file.isInConflict || whole.change === "unchanged") return judged;
  return { ...judged, change: file.working === null ? "deleted" : "modified", makes: "stale", conflict: "now" };
}

function judgeWhole(file: FileFacts): FileFreshness {
  const { path, recorded, base, head, working, foundAt, movedTo } = file;
  const isAsSaved = (id: string | null): boolean => id === recorded || id === file.unsaved;
  if (isAsSaved(working)) return outcome(path, "unchanged", null);
  if (working === null && foundAt !== null) return outcome(path, "renamed", "drifted", foundAt);
  if (head === null && movedTo !== null) return outcome(path, "renamed", "stale", movedTo);
  if (head !== base && !isAsSaved(head)) return outcome(path, head === null ? "deleted" : "modified", "stale");
  if (recorded !== base && working === base) return outcome(path, "work-missing", weightOfMissingWork(file));
  if (working === null) return outcome(path, "deleted", "stale");
  if (working === UNREAD) return outcome(path, "unknown", null);
  return outcome(path, "edited", "drifted");
}

function judgeByRegions(file: FileFacts, whole: FileFreshness, found: RegionFacts): FileFreshness {
  const judged = { ...whole, regions: found.regions };
  const has = (...changes: RegionChange[]): boolean => found.regions.some(({ change }) => changes.includes(change));
  if (whole.change !== "modified" && whole.change !== "renamed")
    return has("moved") && file.pausedIn === null ? { ...judged, makes: "stale" } : judged;
  if (has("modified", "moved", "deleted")) return judged;
  if (whole.change === "modified" && file.working === null) return { ...judged, change: "deleted" };
  if (found.wouldConflict) return { ...judged, conflict: "on-restore" };
  if (found.editsMissing || has("work-missing"))
    return { ...judged, change: "work-missing", makes: weightOfMissingWork(file) };
  return { ...judged, makes: "drifted" };
}

function weightOfMissingWork({ pausedIn }: FileFacts): FileFreshness["makes"] {
  return pausedIn === null ? "stale" : "drifted";
}

function outcome(
  path: string,
  change: FileChange,
  makes: FileFreshness["makes"],
  renamedTo: string | null = null,
): FileFreshness {
  return { path, change, renamedTo, makes, regions: [], conflict: null };
}

function verdictOf(facts: Facts, files: readonly FileFreshness[]): Verdict {
  const says = (verdict: Verdict): boolean => files.some(({ makes }) => makes === verdict);
  if (facts.elsewhere) return "elsewhere";
  if (says("stale") || facts.expiredAt !== null) return "stale";
  if (facts.uncheckable !== null) return "unknown";
  if (facts.headMoved && !facts.sameTree && files.length === 0) return "stale";
  if (says("drifted")) return "drifted";
  if (facts.omittedFiles > 0 || files.some(({ change }) => change === "unknown")) return "unknown";
  return facts.headMoved || (facts.noteBranch !== null && facts.noteBranch !== facts.branch) ? "drifted" : "fresh";
}
