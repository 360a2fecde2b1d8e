import { maskCredentials } from "../core/base/secrets/credentials";
import { describeAge } from "../core/base/text/time";
import { count, oneLine, shortCommit, shorten } from "../core/base/text/words";
import { type Check, describeCheckStatus } from "../core/checkpoints/checks";
import { blockedOn } from "../core/checkpoints/items";
import { otherOwnerOf } from "../core/checkpoints/owner";
import type { JudgedCheckpoint, Verdict } from "../core/freshness/model";
import { describeChange, filesBehindVerdict } from "../core/freshness/reasons";
import { type Style, styled } from "./output";

const VERDICT_STYLES: Readonly<Record<Verdict, Style>> = {
  fresh: "green",
  drifted: "cyan",
  stale: "yellow",
  elsewhere: "blue",
  unknown: "dim",
};
const CHECK_STYLES: Readonly<Record<Check["status"], Style>> = { passed: "green", failed: "red", outdated: "dim" };
const VERDICT_WIDTH = "elsewhere".length;
const LISTED_FILES = 20;

function plain(text: string): string {
  return oneLine(maskCredentials(text));
}

/** Two lines for a list: the verdict, the title and the reason, then the id and the rest. */
export function describeRow(checkpoint: JudgedCheckpoint, now: Date): string {
  const { verdict, summary } = checkpoint.freshness;
  const reason = verdict === "elsewhere" ? "" : (checkpoint.note.problems[0]?.message ?? summary);
  const title = styled("bold", shorten(oneLine(checkpoint.title), 72));
  const failed = checkpoint.checks.filter(({ status }) => status === "failed");
  return [
    `${styled(VERDICT_STYLES[verdict], verdict.padEnd(VERDICT_WIDTH))}  ${title}${reason && `  ${oneLine(reason)}`}`,
    ...[describeOrigin(checkpoint, now), ...describeBlocker(checkpoint), ...failed.map(describeCheck)].map(
      (line) => `${" ".repeat(VERDICT_WIDTH)}  ${line}`,
    ),
  ].join("\n");
}

function describeBlocker(checkpoint: JudgedCheckpoint): string[] {
  const blocker = blockedOn(checkpoint);
  return blocker === null ? [] : [`Blocked: ${plain(blocker)}`];
}

function describeCheck(check: Check): string {
  return `Check: ${plain(check.command)} (${styled(CHECK_STYLES[check.status], describeCheckStatus(check))})`;
}

function describeOrigin(checkpoint: JudgedCheckpoint, now: Date): string {
  const { id, instant, branch, note, pinned, paused, automatic } = checkpoint;
  const [owner, sender] = [otherOwnerOf(checkpoint), note.state?.received?.sender];
  const facts = [
    id,
    describeAge(instant, now),
    branch,
    note.author,
    sender ? `from ${sender.name}` : owner && `belongs to ${owner.name}`,
    pinned && "pinned",
    paused && "paused",
    automatic && "automatic",
  ];
  return styled("dim", plain(facts.filter(Boolean).join(" · ")));
}

/** The verdict with all that stands behind it. */
export function describeVerdict(checkpoint: JudgedCheckpoint, now: Date): string {
  const { verdict, reasons, commits, touching, commitsSince } = checkpoint.freshness;
  const changed = filesBehindVerdict(checkpoint.freshness);
  const shownCommits = [...new Map([...touching, ...commits].map((each) => [each.id, each])).values()].slice(0, 5);
  const more = (total: number, shown: number, noun: string): string[] =>
    total > shown ? [`  and ${count(total - shown, `more ${noun}`)}`] : [];
  const blocks = [
    [
      `${styled(VERDICT_STYLES[verdict], verdict)}  ${styled("bold", oneLine(checkpoint.title))}`,
      describeOrigin(checkpoint, now),
    ],
    reasons.length > 0
      ? reasons.map(({ message }) => oneLine(message))
      : ["Same HEAD and branch, and the files are as recorded."],
    [
      ...changed.slice(0, LISTED_FILES).map((file) => `  ${oneLine(`${file.path}: ${describeChange(file)}`)}`),
      ...more(changed.length, LISTED_FILES, "file"),
    ],
    verdict === "elsewhere"
      ? []
      : [
          ...shownCommits.map(({ id, subject }) => `  ${styled("dim", shortCommit(id))} ${plain(subject)}`),
          ...more(commitsSince ?? 0, shownCommits.length, "commit"),
        ],
    [...describeBlocker(checkpoint), ...checkpoint.checks.map(describeCheck)],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** `done` is "Saved" or "Updated". */
export function describeWritten(done: string, checkpoint: JudgedCheckpoint): string {
  const { note, basis, title, path, absolutePath, inMainCheckout } = checkpoint;
  const [next] = note.words.next;
  const where = [note.branch && `on ${note.branch}`, note.commits[0] && `at ${shortCommit(note.commits[0])}`];
  // An automatic checkpoint is judged by the files of the words that it carries, but holds its own.
  const inPlay = (checkpoint.automatic && note.state?.fingerprints) || basis.files;
  const held = [`${count(inPlay.length, "file")} in play`, note.state?.snapshot ? "with a snapshot" : "no snapshot"];
  return [
    `${done} ${[styled("bold", `"${oneLine(title)}"`), ...where].filter(Boolean).join(" ")}: ${held.join(", ")}.`,
    ...(next ? [`Next: ${plain(next)}`] : []),
    ...describeBlocker(checkpoint),
    ...checkpoint.checks.map(describeCheck),
    styled("dim", inMainCheckout ? absolutePath : path),
  ].join("\n");
}
