import { CheckpointError } from "../base/errors";
import type { Checkpoint } from "../checkpoints/model";
import { otherOwnerOf } from "../checkpoints/owner";
import { describeLostNotes } from "../checkpoints/recoverable";
import { type Survey, survey } from "../checkpoints/survey";
import { judgeOne } from "../freshness/check";
import type { JudgedCheckpoint } from "../freshness/model";
import type { Project } from "../project/project";
import { findHereOrLost, putBackHint } from "./by-name";
import { type Asker, defaultCheckpoint, latestOn, standIn } from "./rule";

export type SelectRequest = Asker & {
  /** An id, a part of one, a title or a path. Without it, `defaultCheckpoint` decides. */
  readonly query?: string;
  /** What a path in `query` is relative to. */
  readonly folder?: string;
};

export type Selected = Survey & {
  readonly checkpoint: JudgedCheckpoint;
  /** Nothing was named and the rule gave nothing, so this is merely the newest there is. */
  readonly isStandIn: boolean;
  /** It stands in, and is another branch's. */
  readonly isFromOtherBranch: boolean;
};

/** The checkpoint that is meant, judged. Throws when there is none that may serve the purpose. */
export async function selectCheckpoint(project: Project, request: SelectRequest): Promise<Selected> {
  const selected = await selectFrom(project, await survey(project), request);
  if (selected) return selected;
  const hint = (await describeLostNotes(project)) ?? "Run checkpoint save to make one.";
  throw new CheckpointError("no-checkpoints", "There are no checkpoints here.", hint);
}

/** The same from a survey that the caller has made, and null when it lists no checkpoint at all. */
export async function selectFrom(project: Project, found: Survey, request: SelectRequest): Promise<Selected | null> {
  const { query } = request;
  const choice =
    query === undefined ? chooseUnnamed(found, request) : await chooseNamed(project, found, query, request);
  if (!choice) return null;
  const checkpoint = await judgeOne(project, choice.checkpoint, found.status);
  return {
    ...found,
    isStandIn: false,
    isFromOtherBranch: false,
    ...choice,
    checkpoint,
    notices: [...found.notices, ...(choice.notices ?? [])],
  };
}

type Choice = { readonly checkpoint: Checkpoint } & Partial<
  Pick<Selected, "isStandIn" | "isFromOtherBranch" | "notices">
>;

async function chooseNamed(
  project: Project,
  { all }: Survey,
  query: string,
  { purpose, folder }: SelectRequest,
): Promise<Choice> {
  const { checkpoint, lost } = await findHereOrLost(project, all, query, folder);
  if (!lost) return { checkpoint };
  const hint = putBackHint(checkpoint, query);
  if (purpose === "rewrite-note")
    throw new CheckpointError("not-found", `${checkpoint.path} is no longer there.`, hint);
  return { checkpoint, notices: [{ code: "note-lost", message: `This is its snapshot's copy of the note. ${hint}` }] };
}

function chooseUnnamed({ all, status }: Survey, asker: Asker): Choice | null {
  const branch = status?.branch ?? null;
  const meant = defaultCheckpoint(all, branch, asker);
  if (meant) return { checkpoint: meant };

  const latest = latestOn(all, branch);
  const checkpoint = latest ?? standIn(all, branch);
  if (!checkpoint) return null;
  if (asker.purpose !== "read") {
    const owner = otherOwnerOf(checkpoint);
    if (owner) throw notMeant(`The latest checkpoint is ${owner.name}'s.`, checkpoint);
    if (checkpoint.guessed) throw notMeant(`${checkpoint.path} only looks like a checkpoint.`, checkpoint);
  }
  if (latest) throw notMeant("The latest checkpoint is of another task than this session's.", latest);
  if (status === null || (checkpoint.branch ?? branch) === branch) return { checkpoint, isStandIn: true };
  if (asker.purpose !== "read") throw notMeant("This branch has no checkpoint.", checkpoint);
  const here = branch === null ? "HEAD is detached" : `${branch} has no checkpoint`;
  const message = `${here}, so this is the newest of any branch, from ${checkpoint.branch}.`;
  return { checkpoint, isStandIn: true, isFromOtherBranch: true, notices: [{ code: "other-branch", message }] };
}

function notMeant(message: string, { id, branch }: Checkpoint): CheckpointError {
  const hint = `The newest is ${id}${branch === null ? "" : `, on ${branch}`}. Name it if you mean it.`;
  return new CheckpointError("no-checkpoints", message, hint);
}
