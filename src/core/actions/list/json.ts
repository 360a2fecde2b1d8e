import type { Problem } from "../../base/errors";
import { findCredentials, maskCredentialsIn } from "../../base/secrets/credentials";
import { momentOf } from "../../base/text/time";
import { checkJson } from "../../checkpoints/checks";
import { blockedOn } from "../../checkpoints/items";
import { ownerOf } from "../../checkpoints/owner";
import { withEveryRegion } from "../../freshness/every-region";
import type { JudgedCheckpoint } from "../../freshness/model";
import type { Project } from "../../project/project";

export type CheckpointJson = ReturnType<typeof fieldsOf>;

/** A checkpoint as programs read it, with no credential: its readers are often agents, whose transcripts are kept. */
export function checkpointJson(
  checkpoint: JudgedCheckpoint,
  problems: readonly Problem[] = checkpoint.note.problems,
): CheckpointJson {
  const json = fieldsOf(checkpoint, problems);
  return findCredentials(checkpoint.note.body).length > 0 ? maskCredentialsIn(json) : json;
}

/** Fields may be added; none may go or change its meaning. */
function fieldsOf(checkpoint: JudgedCheckpoint, problems: readonly Problem[]) {
  const { note, basis, freshness } = checkpoint;
  const { words, state } = note;
  const ownBase = state?.automatic?.carried ? (note.commits[0] ?? null) : basis.baseCommit;
  return {
    id: checkpoint.id,
    path: checkpoint.inMainCheckout ? checkpoint.absolutePath : checkpoint.path,
    title: checkpoint.title,
    format: note.format,
    createdAt: note.createdAt?.iso ?? null,
    expiresAt: note.expiresAt === "never" ? "never" : (note.expiresAt?.iso ?? null),
    author: note.author,
    owner: ownerOf(checkpoint),
    sender: state?.received?.sender ?? null,
    branch: note.branch,
    branchNow: checkpoint.branch,
    baseCommit: basis.baseInferred ? null : ownBase,
    pinned: checkpoint.pinned,
    paused: checkpoint.paused,
    automatic: checkpoint.automatic,
    continues: state?.continues ?? null,
    snapshot: state?.snapshot ?? null,
    goal: words.goal,
    state: words.state,
    context: words.context,
    nextStep: words.next[0] ?? null,
    next: words.next,
    verified: words.verified,
    notVerified: words.notVerified,
    decisions: words.decisions,
    open: words.open,
    avoid: words.avoid,
    blocked: blockedOn(checkpoint),
    checks: checkpoint.checks.map(checkJson),
    sections: note.sections.map(({ heading, text }) => ({ heading, text })),
    files: basis.files,
    problems: problems.map(({ code, message, line }) => ({ code, message, line: line ?? null })),
    freshness: {
      verdict: freshness.verdict,
      summary: freshness.summary,
      reasons: freshness.reasons,
      baseCommit: basis.baseKnown ? basis.baseCommit : null,
      commitsSince: freshness.commitsSince,
      landedIn: freshness.landedIn,
      files: freshness.files.map(({ path, change, renamedTo, regions }) => ({ path, change, renamedTo, regions })),
    },
  };
}

/** The same with the regions of unchanged files too, which a long list cannot afford to read. */
export async function fullJson(project: Project, checkpoint: JudgedCheckpoint): Promise<CheckpointJson> {
  return checkpointJson(await withEveryRegion(project, checkpoint));
}

/** And with the commits since, for a briefing. */
export async function briefingJson(project: Project, checkpoint: JudgedCheckpoint): Promise<CheckpointJson> {
  const json = await fullJson(project, checkpoint);
  const commits = checkpoint.freshness.commits.map(({ at, ...commit }) => ({
    ...commit,
    at: momentOf(new Date(at)).iso,
  }));
  const freshness = { ...json.freshness, commits };
  return maskCredentialsIn({ ...json, freshness });
}
