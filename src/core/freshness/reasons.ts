import { describeAge } from "../base/text/time";
import { count, nameSome, shortCommit } from "../base/text/words";
import type { Facts } from "./facts";
import { aboutFiles, type Finding } from "./file-reasons";
import type { FileFreshness, Freshness, Verdict } from "./model";

export { describeChange, describeRegion } from "./file-reasons";

const BRIEFS_IN_A_SUMMARY = 2;

export function explain(
  verdict: Verdict,
  facts: Facts,
  files: readonly FileFreshness[],
  putAway: ReadonlySet<string>,
): Pick<Freshness, "reasons" | "summary"> {
  const [landing, date] = [aboutLanding(facts), aboutDate(facts)];
  const ofFiles = verdict === "elsewhere" ? [] : aboutFiles(files, putAway);
  const findings =
    verdict === "elsewhere"
      ? [aboutBranch(facts), aboutExpiry(facts), date]
      : [
          aboutExpiry(facts),
          landing,
          ...ofFiles,
          date,
          aboutUnchecked(facts, files),
          aboutCommits(facts),
          aboutHistory(facts),
          aboutBranch(facts),
          aboutBase(facts),
        ];
  const found = findings.filter((finding) => finding !== null);
  const briefs = found.filter(({ brief }) => brief !== null);
  // The weightiest reason is led by the commits that brought it about, unless that would hide another of its weight.
  const weighty = briefs.filter(
    (each) => each === landing || each === date || (ofFiles.includes(each) && each.code !== "changed-elsewhere"),
  );
  const commits = weighty.length > 1 || facts.landedIn ? [] : briefs.filter(({ code }) => code === "head-moved");
  const summary = [...new Set([...commits, ...briefs])]
    .slice(0, Math.max(BRIEFS_IN_A_SUMMARY, Math.min(weighty.length, BRIEFS_IN_A_SUMMARY + 1)))
    .map(({ brief }) => brief);
  return { reasons: found.map(({ code, message }) => ({ code, message })), summary: summary.join(" · ") };
}

/** The files to name under a verdict: those behind it, and under a calm one also those that it does not vouch for. */
export function filesBehindVerdict({ verdict, files }: Freshness): FileFreshness[] {
  const isCalm = verdict === "fresh" || verdict === "drifted";
  return [
    ...files.filter(({ makes }) => makes !== null),
    ...files.filter(({ change }) => isCalm && change === "unknown"),
  ];
}

/** The files whose saved edits are known to be in the snapshot alone. */
export function missingWork({ files, putAway }: Freshness): string[] {
  return [...new Set([...files.filter(({ change }) => change === "work-missing").map(({ path }) => path), ...putAway])];
}

function aboutExpiry({ expiredAt, now }: Facts): Finding | null {
  if (expiredAt === null) return null;
  return { code: "expired", message: `It expired ${describeAge(expiredAt, now)}.`, brief: "expired" };
}

function aboutDate({ isDatedInFuture }: Facts): Finding | null {
  const message = "Its date is in the future, so it is placed by when its file was written.";
  return isDatedInFuture ? { code: "future-date", message, brief: "dated in the future" } : null;
}

function aboutLanding({ landedIn, noteBranch }: Facts): Finding | null {
  if (landedIn === null) return null;
  const message = `Its branch, ${noteBranch}, landed in ${landedIn}, so it is judged by its files.`;
  return { code: "branch-mismatch", message, brief: `landed in ${landedIn}` };
}

function aboutUnchecked({ uncheckable, base, omittedFiles }: Facts, files: readonly FileFreshness[]): Finding | null {
  const unread = files.filter(({ change }) => change === "unknown").map(({ path }) => path);
  const finding = (message: string, brief: string): Finding => ({ code: "cannot-tell", message, brief });
  if (uncheckable !== null) return base.kind === "missing" ? null : finding(uncheckable, "cannot be checked");
  if (unread.length > 0) return finding(`Too large to compare, or unreadable: ${nameSome(unread)}.`, "partly checked");
  if (omittedFiles === 0) return null;
  return finding(`${count(omittedFiles, "more changed file")} did not fit in the note.`, "partly checked");
}

function aboutCommits({ since, headMoved, sameTree, uncheckable, files }: Facts): Finding | null {
  if (!headMoved) return null;
  const [code, unchecked] = ["head-moved", files.length === 0 && !sameTree && uncheckable === null] as const;
  const noFiles = unchecked ? " It names no file to check against." : "";
  if (!since?.count) {
    const message = `HEAD is ${since?.isAhead ? "behind" : "not"} the commit that it was saved at.${noFiles}`;
    return { code, message, brief: since?.isAhead ? "HEAD moved back" : "HEAD moved" };
  }
  const commits = count(since.count, "commit");
  return since.madeHere && since.isAncestor
    ? {
        code,
        message: `${commits} made here since; the next step may be done.${noFiles}`,
        brief: `${commits} made here since`,
      }
    : { code, message: `${commits} since it was saved.${noFiles}`, brief: `${commits} since` };
}

function aboutHistory({ since, headMoved, landedIn }: Facts): Finding | null {
  if (landedIn !== null || !since || since.isAncestor || !headMoved) return null;
  const message = "Its commit is not in HEAD's history, as after a rebase, amend, squash or reset, so content decides.";
  return { code: "history-rewritten", message, brief: since.isAhead ? null : "history rewritten" };
}

function aboutBranch({ noteBranch, branch, elsewhere, uncheckable, landedIn }: Facts): Finding | null {
  if (noteBranch === null || noteBranch === branch || landedIn !== null) return null;
  if (uncheckable !== null && branch === null && !elsewhere) return null;
  const here = branch === null ? "HEAD is detached" : `this is ${branch}`;
  const message = elsewhere
    ? `It belongs to ${noteBranch}, which is not merged here; ${here}.`
    : `It was saved on ${noteBranch}; ${here}.`;
  return { code: "branch-mismatch", message, brief: `${elsewhere ? "on" : "saved on"} ${noteBranch}` };
}

function aboutBase({ base, uncheckable }: Facts): Finding | null {
  if (base.kind === "missing") {
    const outcome = uncheckable === null ? "its files were compared by content" : "there is nothing to compare with";
    const message = `Its commit ${shortCommit(base.named)} is not in this repository, so ${outcome}.`;
    return { code: "base-commit-missing", message, brief: "its commit is missing" };
  }
  if (base.kind !== "inferred") return null;
  const which = base.broughtWith ? "the commit that brought it" : "the last one before it was written";
  const message = `It names no commit, so its base is inferred: ${shortCommit(base.commit)}, ${which}.`;
  return { code: "base-inferred", message, brief: "base inferred" };
}
