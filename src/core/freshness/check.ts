import { mapYielding } from "../base/yielding";
import { isReadable } from "../checkpoints/catalog";
import { type Check, judgeChecks } from "../checkpoints/checks";
import type { Checkpoint } from "../checkpoints/model";
import { lookUpObjects } from "../git/objects";
import { readStatus, type Status } from "../git/status";
import type { Fingerprint } from "../notes/model";
import type { Project } from "../project/project";
import { WorkingTree } from "../snapshots/working-tree";
import { type Base, commitOf, findBases } from "./bases";
import { findBranchFates, SAME_BRANCH } from "./branches";
import { claimOf, claimsOf } from "./claims";
import { type Case, deriveFingerprints } from "./derive";
import type { Facts } from "./facts";
import { gatherFileFacts, type Recorded } from "./file-facts";
import type { History } from "./history";
import { judge } from "./judge";
import type { JudgedCheckpoint } from "./model";
import { findNamedFiles, needsKnownPaths } from "./named-files";
import { findPauses } from "./paused";
import { readHistory } from "./read-history";
import { withTextFacts } from "./text-facts";

type RepositoryFacts = Omit<
  Facts,
  "base" | "noteBranch" | "expiredAt" | "paused" | "uncompared" | "omittedFiles" | "isDatedInFuture" | "now"
> & { readonly head: string | null; readonly checks: readonly Check[] };

const NO_BASE: Base = { kind: "none" };

/**
 * Gathers the facts for all notes at once, with a number of git processes that does not grow with them. `all` is the
 * project's whole listing, which is otherwise read if a pause must be looked for.
 */
export async function judgeCheckpoints(
  project: Project,
  checkpoints: readonly Checkpoint[],
  status?: Status | null,
  all?: readonly Checkpoint[],
): Promise<JudgedCheckpoint[]> {
  if (checkpoints.length === 0) return [];
  if (!project.repo) return judgeWithoutGit(project, checkpoints, project.whyNoRepo.message);
  const tree = WorkingTree.of(project, status ?? (await readStatus(project.repo)));
  const { head, branch } = tree.status;
  const claims = await claimsOf(tree.repo, checkpoints);
  const readsProse = claims.some(needsKnownPaths);
  const recordedPaths = [...new Set(claims.flatMap((claim) => claim.fingerprints?.map(({ path }) => path) ?? []))];

  const readFiles = async (): Promise<string[]> => {
    const paths = readsProse ? await tree.allPaths() : [...tree.changes.keys()];
    await tree.read(recordedPaths);
    return paths;
  };
  const readCommits = async (): Promise<[Awaited<ReturnType<typeof findBases>>, History]> => {
    const bases = await findBases(tree, claims);
    const starts = Array.from(bases.values(), startOf).filter((start) => start !== undefined);
    return [bases, await readHistory(project, head, new Set(starts))];
  };
  const [[bases, history], paths, fateOf, checksOf] = await Promise.all([
    readCommits(),
    readFiles(),
    findBranchFates(tree.repo, tree.status, checkpoints),
    judgeChecks(project, checkpoints, tree.status),
  ]);

  const named = findNamedFiles(project, claims, [...paths, ...history.paths()]);
  const cases = claims.map((claim) => ({ claim, base: bases.get(claim) ?? NO_BASE, named: named.get(claim) ?? [] }));
  await tree.lookUp(cases.flatMap((each) => each.named.map(({ path }) => path)));
  const derived = await deriveFingerprints(tree, history, cases);
  const notes = cases.map((each): Recorded & { of: Case } => ({
    of: each,
    base: startOf(each.base),
    fingerprints: [...(each.claim.fingerprints ?? []), ...(derived.get(each.claim) ?? [])],
  }));
  const [fileFactsOf, withHeadsTree] = await Promise.all([
    gatherFileFacts(tree, history, notes),
    basesWithHeadsTree(tree, history, notes),
  ]);

  const pauseOf = findPauses(project, all);
  const compared = await mapYielding(notes, (note) => {
    const { checkpoint } = note.of.claim;
    const files = fileFactsOf(note).map((file) => ({ ...file, pausedIn: pauseOf(checkpoint, file)?.id ?? null }));
    return { ...note, checkpoint, files };
  });

  return mapYielding(await withTextFacts(project, tree, history, compared), (note) => {
    const since = note.base === undefined ? null : history.since(note.base);
    const uncheckable = whyUncheckable(note.of, note.fingerprints);
    const isBaseMissing = note.of.base.kind === "missing";
    return conclude(project, note.of, note.fingerprints, {
      uncheckable,
      since,
      commitsTouching: (paths) => (note.base === undefined ? [] : history.touching(note.base, paths)),
      headMoved: since ? since.count > 0 || !since.isAncestor : isBaseMissing && uncheckable === null,
      sameTree: withHeadsTree.has(note.base),
      head,
      branch,
      ...fateOf(note.checkpoint),
      files: note.files,
      checks: checksOf(note.checkpoint),
    });
  });
}

/** Where the commits since are counted from: null for the very beginning, undefined for nowhere. */
function startOf(base: Base): string | null | undefined {
  return base.kind === "unborn" ? null : (commitOf(base) ?? undefined);
}

function whyUncheckable({ claim, base }: Case, fingerprints: readonly Fingerprint[]): string | null {
  if (commitOf(base) !== null || fingerprints.length > 0) return null;
  if (!isReadable(claim.checkpoint)) return "The note could not be read.";
  return "It names no commit, none can be inferred, and it recorded no file.";
}

/** For notes with no file to go by, whose history was rewritten. */
async function basesWithHeadsTree(
  { repo, status }: WorkingTree,
  history: History,
  notes: readonly Recorded[],
): Promise<Set<Recorded["base"]>> {
  const isInDoubt = ({ base, fingerprints }: Recorded): boolean =>
    typeof base === "string" && fingerprints.length === 0 && !history.since(base).isAncestor;
  const bases = [...new Set(notes.filter(isInDoubt).map(({ base }) => base))];
  if (bases.length === 0 || status.head === null) return new Set();
  const [current, ...trees] = await lookUpObjects(
    repo,
    [status.head, ...bases].map((commit) => `${commit}^{tree}`),
  );
  return new Set(bases.filter((_, index) => current && trees[index]?.id === current.id));
}

async function judgeWithoutGit(
  project: Project,
  checkpoints: readonly Checkpoint[],
  why: string,
): Promise<JudgedCheckpoint[]> {
  const checksOf = await judgeChecks(project, checkpoints, null);
  const claims = checkpoints.map(claimOf);
  const named = findNamedFiles(project, claims, []);
  const facts = {
    uncheckable: why,
    since: null,
    commitsTouching: () => [],
    headMoved: false,
    sameTree: false,
    branch: null,
    head: null,
    ...SAME_BRANCH,
    files: [],
  };
  return claims.map((claim) =>
    conclude(project, { claim, base: NO_BASE, named: named.get(claim) ?? [] }, claim.fingerprints ?? [], {
      ...facts,
      checks: checksOf(claim.checkpoint),
    }),
  );
}

function conclude(
  project: Project,
  { claim, base, named }: Case,
  fingerprints: readonly Fingerprint[],
  found: RepositoryFacts,
): JudgedCheckpoint {
  const { checkpoint, expiresAt } = claim;
  const { state } = checkpoint.note;
  const now = project.now();
  const files = [
    ...(claim.fingerprints ?? []).map(({ path, line }) => ({ path, line: line ?? null })),
    ...named.map(({ path, line }) => ({ path, line })),
  ];
  const compared = new Set(found.files.map(({ path }) => path));
  const freshness = judge({
    ...found,
    base,
    noteBranch: checkpoint.branch,
    isDatedInFuture: checkpoint.isDatedInFuture,
    expiredAt: expiresAt !== null && expiresAt <= now.getTime() ? expiresAt : null,
    paused: checkpoint.paused,
    uncompared: files.map(({ path }) => path).filter((path) => !compared.has(path)),
    omittedFiles: state?.omittedFiles ?? 0,
    now,
  });
  const commit = commitOf(base);
  const basis = {
    baseCommit: commit ?? claim.commits[0] ?? null,
    baseKnown: commit !== null,
    baseInferred: base.kind === "inferred",
    head: found.head,
    files,
    fingerprints,
  };
  return checkpoint.with({ basis, freshness, checks: found.checks });
}

export async function judgeOne(
  project: Project,
  checkpoint: Checkpoint,
  status?: Status | null,
): Promise<JudgedCheckpoint> {
  const [judged] = await judgeCheckpoints(project, [checkpoint], status);
  if (!judged) throw new Error(`${checkpoint.id} was not judged`);
  return judged;
}
