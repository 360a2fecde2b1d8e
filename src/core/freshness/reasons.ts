import { describeAge } from "../base/text/time";
import { count, nameSome, shortCommit } from "../base/text/words";
import type { Facts } from "./facts";
import type { FileFreshness, Freshness, ReasonCode, Verdict } from "./model";

/** `brief` is the reason in a few words, or null when a row can do without it. */
type Finding = { readonly code: ReasonCode; readonly message: string; readonly brief: string | null };

const BRIEFS_IN_A_SUMMARY = 2;

export function explain(
  verdict: Verdict,
  facts: Facts,
  files: readonly FileFreshness[],
  putAway: ReadonlySet<string>,
): Pick<Freshness, "reasons" | "summary"> {
  const findings =
    verdict === "elsewhere"
      ? [aboutBranch(facts), aboutExpiry(facts)]
      : [
          aboutExpiry(facts),
          ...aboutFiles(files, putAway),
          aboutUnchecked(facts, files),
          aboutCommits(facts),
          aboutHistory(facts),
          aboutBranch(facts),
          aboutBase(facts),
        ];
  const found = findings.filter((finding) => finding !== null);
  const briefs = found.filter(({ brief }) => brief !== null);
  // The weightiest reason, led by the commits that brought it about.
  const commits = briefs.filter(({ code }) => code === "head-moved");
  const summary = [...new Set([...commits, ...briefs])].slice(0, BRIEFS_IN_A_SUMMARY).map(({ brief }) => brief);
  return { reasons: found.map(({ code, message }) => ({ code, message })), summary: summary.join(" · ") };
}

/** What became of a file, in a word or two. */
export function describeChange({ change, renamedTo }: FileFreshness): string {
  if (change === "renamed") return `renamed to ${renamedTo}`;
  const words = { modified: "changed by commits", "work-missing": "saved edits missing", unknown: "not compared" };
  return { unchanged: change, edited: change, deleted: change, ...words }[change];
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

type FileRule = {
  readonly code: ReasonCode;
  readonly applies: (file: FileFreshness, isPutAway: boolean) => boolean;
  readonly brief: (subject: string) => string;
  readonly message: (names: string, was: string) => string;
};

const FILE_RULES: readonly FileRule[] = [
  {
    code: "files-changed",
    applies: ({ change }) => change === "modified",
    brief: (subject) => `${subject} changed`,
    message: (names) => `Commits since have changed ${names}.`,
  },
  {
    code: "files-changed",
    applies: ({ change, makes }) => change === "renamed" && makes === "stale",
    brief: (subject) => `${subject} renamed and changed`,
    message: (names) => `Commits since have renamed ${names}, and the content is not as saved.`,
  },
  {
    code: "files-changed",
    applies: ({ change }) => change === "deleted",
    brief: (subject) => `${subject} deleted`,
    message: (names, was) => `${names} ${was} deleted.`,
  },
  {
    code: "work-missing",
    applies: ({ change }, isPutAway) => change === "work-missing" && !isPutAway,
    brief: (subject) => `edits to ${subject} missing`,
    message: (names) => `The saved edits to ${names} are not here: discarded, stashed, reverted or on another machine.`,
  },
  {
    code: "work-missing",
    applies: (_, isPutAway) => isPutAway,
    brief: (subject) => `edits to ${subject} put away`,
    message: (names) => `It is paused: the edits to ${names} wait in its snapshot.`,
  },
  {
    code: "files-edited",
    applies: ({ change }) => change === "edited",
    brief: (subject) => `${subject} edited`,
    message: (names, was) => `${names} ${was} edited since, and not yet committed.`,
  },
  {
    code: "files-edited",
    applies: ({ change, makes }) => change === "renamed" && makes === "drifted",
    brief: (subject) => `${subject} renamed`,
    message: (names, was) => `${names} ${was} renamed, with the content as saved.`,
  },
];

function aboutFiles(files: readonly FileFreshness[], putAway: ReadonlySet<string>): Finding[] {
  return FILE_RULES.flatMap(({ code, applies, brief, message }) => {
    const affected = files.filter((file) => applies(file, putAway.has(file.path)));
    const [first] = affected;
    if (!first) return [];
    const isOne = affected.length === 1;
    const subject = isOne ? first.path.slice(first.path.lastIndexOf("/") + 1) : count(affected.length, "file");
    const names = nameSome(affected.map(({ path, renamedTo }) => (renamedTo ? `${path} (now ${renamedTo})` : path)));
    return [{ code, brief: brief(subject), message: message(names, isOne ? "was" : "were") }];
  });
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

function aboutHistory({ since, headMoved }: Facts): Finding | null {
  if (!since || since.isAncestor || !headMoved) return null;
  const message = "Its commit is not in HEAD's history, as after a rebase, amend, squash or reset, so content decides.";
  return { code: "history-rewritten", message, brief: since.isAhead ? null : "history rewritten" };
}

function aboutBranch({ noteBranch, branch, elsewhere, uncheckable }: Facts): Finding | null {
  if (noteBranch === null || noteBranch === branch || (uncheckable !== null && branch === null && !elsewhere))
    return null;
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
