import { UNREAD } from "../snapshots/working-tree";
import type { Facts, FileFacts } from "./facts";
import type { FileChange, FileFreshness, Freshness, Verdict } from "./model";
import { explain } from "./reasons";

export function judge(facts: Facts): Freshness {
  const compared = facts.files.map((file) => judgeFile(file, facts.paused));
  const verdict = verdictOf(facts, compared);
  // Here the files are another branch's, so they say nothing about the note.
  const files = verdict === "elsewhere" ? compared.map((file) => ({ ...file, makes: null })) : compared;
  const putAway = facts.paused ? facts.files.filter(lacksSavedEdits).map(({ path }) => path) : [];
  return {
    verdict,
    putAway,
    landedIn: null,
    ...explain(verdict, facts, files, new Set(putAway)),
    commitsSince: facts.since?.count ?? null,
    commits: facts.since?.commits ?? [],
    madeHere: facts.since?.madeHere ?? false,
    files: [...files, ...facts.uncompared.map((path) => outcome(path, "unknown", null))],
  };
}

function lacksSavedEdits({ recorded, base, working, foundAt }: FileFacts): boolean {
  return recorded !== base && working !== recorded && foundAt === null;
}

function judgeFile(file: FileFacts, paused: boolean): FileFreshness {
  const { path, recorded, base, head, working, foundAt, movedTo } = file;
  if (working === recorded) return outcome(path, "unchanged", null);
  if (working === null && foundAt !== null) return outcome(path, "renamed", "drifted", foundAt);
  if (head === null && movedTo !== null) return outcome(path, "renamed", "stale", movedTo);
  if (head !== base && head !== recorded) return outcome(path, head === null ? "deleted" : "modified", "stale");
  if (recorded !== base && working === base) return outcome(path, "work-missing", paused ? "drifted" : "stale");
  if (working === null) return outcome(path, "deleted", "stale");
  if (working === UNREAD) return outcome(path, "unknown", null);
  return outcome(path, "edited", "drifted");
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
