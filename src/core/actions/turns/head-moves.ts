import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { listHeadMoves } from "../../git/head";
import type { HeadMove } from "../../git/reflog";
import type { Repository } from "../../git/repository";
import type { TreeEntry } from "../../git/status";
import type { HeadMoveKind } from "../../turns/model";
import type { WorkState } from "../../turns/work-state";

/** A stretch in which HEAD came by commits that the turn did not make. Null is no commit yet. */
export type Arrival = { readonly from: string | null; readonly to: string | null };

export type CommittedChange = { readonly from: TreeEntry | null; readonly to: TreeEntry | null };

const KINDS: readonly (readonly [action: RegExp, kind: HeadMoveKind])[] = [
  [/^(?:initial )?pull\b/, "pull"],
  [/^rebase\b/, "rebase"],
  [/^checkout\b/, "switch"],
  [/^(?:merge\b|commit \(merge\))/, "merge"],
  [/^(?:cherry-pick|am\b|commit \(cherry-pick\))/, "cherry-pick"],
];
const OWN_COMMIT = /^(?:commit|revert)\b/;

/** What HEAD did during a turn, besides the turn's own commits. */
export async function readArrivals(
  repo: Repository,
  start: WorkState,
  end: WorkState,
): Promise<{ arrivals: Arrival[]; kinds: HeadMoveKind[] }> {
  const kinds = new Set<HeadMoveKind>();
  const arrivals: Arrival[] = [];
  let isInStretch = false;
  for (const move of await movesBetween(repo, start, end)) {
    if (move.from === move.to) continue;
    const kind = await kindOf(repo, move);
    if (kind) {
      const from = (isInStretch ? arrivals.pop() : undefined)?.from;
      arrivals.push({ from: from === undefined ? commitOf(move.from) : from, to: commitOf(move.to) });
      kinds.add(kind);
    }
    isInStretch = kind !== null;
  }
  if (start.branch !== end.branch) kinds.add("switch");
  return { arrivals, kinds: [...kinds] };
}

/** Oldest first. Where the reflog does not lead from one end to the other, none of the way counts as the turn's own. */
async function movesBetween(repo: Repository, start: WorkState, end: WorkState): Promise<HeadMove[]> {
  const all = isDeepStrictEqual(start.lastMove, end.lastMove) ? [] : await listHeadMoves(repo);
  const known = all.findIndex((move) => isDeepStrictEqual(move, start.lastMove));
  const moves: HeadMove[] = [];
  let head = start.head;
  const bridgeTo = (next: string | null): void => {
    if (next !== head) moves.push({ from: head ?? "", to: next ?? "", at: 0, action: "" });
  };
  for (const move of (start.lastMove === null ? all : all.slice(0, Math.max(known, 0))).toReversed()) {
    bridgeTo(commitOf(move.from));
    moves.push(move);
    head = commitOf(move.to);
  }
  bridgeTo(end.head);
  return moves;
}

/** Null for the turn's own doing. To take back a reset to an ancestor brings work back, and reverses nobody's. */
async function kindOf({ git }: Repository, { action, from, to }: HeadMove): Promise<HeadMoveKind | null> {
  const kind = KINDS.find(([pattern]) => pattern.test(action))?.[1];
  if (kind || OWN_COMMIT.test(action)) return kind ?? null;
  if (!action.startsWith("reset")) return "other";
  const { exitCode } = await git.run(["merge-base", "--is-ancestor", to, from], { allowExit: [1, 128] });
  return exitCode === 0 ? null : "other";
}

function commitOf(id: string): string | null {
  return /^0*$/.test(id) ? null : id;
}

/** Each path that differs between two commits. It needs no blob, so it suits a partial clone. */
export async function readCommittedChanges(
  repo: Repository,
  { from, to }: Arrival,
): Promise<Map<string, CommittedChange>> {
  if (from === to) return new Map();
  const empty = createHash(repo.objectFormat).update("tree 0\0").digest("hex");
  const options = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--end-of-options"];
  const output = await repo.git.text(["diff-tree", ...options, from ?? empty, to ?? empty]);
  const entryOf = (mode = "", id = ""): TreeEntry | null => (/^0*$/.test(mode) ? null : { mode, id });
  return new Map(
    [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g)].map(
      ([, oldMode, newMode, oldId, newId, path = ""]) => [
        path,
        { from: entryOf(oldMode, oldId), to: entryOf(newMode, newId) },
      ],
    ),
  );
}
