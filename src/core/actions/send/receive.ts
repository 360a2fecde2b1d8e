import { CheckpointError, describeFailure, type Problem, throwIfCancelled } from "../../base/errors";
import { nameSome, oneLine } from "../../base/text/words";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { survey } from "../../checkpoints/survey";
import { judgeCheckpoints } from "../../freshness/check";
import type { JudgedCheckpoint } from "../../freshness/model";
import { readCurrentBranch } from "../../git/head";
import { withLock } from "../../git/lock";
import {
  chooseRemote,
  fetchCommits,
  fetchFilesOf,
  listRemoteRefs,
  listRemotes,
  nameOf,
  type Reach,
  type Remote,
  type Upstream,
} from "../../git/remotes";
import type { Person } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { listSnapshotRefs } from "../../snapshots/refs";
import { openBundle } from "./bundle";
import { type Holding, withHolding } from "./holding";
import { inspect, type Parcel } from "./inspect";
import { type AlreadyHere, isHere, keep, peek } from "./keep";
import { folderOf, PARCELS } from "./parcel";
import { requireSender } from "./send";

/** What waits on a remote or in a file. */
export type Offer = {
  readonly sender: Person;
  readonly sentAt: number;
  readonly checkpoint: Checkpoint;
  readonly isHere: boolean;
};

export type ReceiveRequest = Reach & {
  readonly remote?: string;
  /** An absolute path. */
  readonly file?: string;
  /** A name or an address. From a remote, the default is the user's own. */
  readonly sender?: string;
  /** Is shown everyone's, newest first, and gives those to take. */
  readonly choose?: (offers: readonly Offer[]) => Promise<readonly Offer[]>;
};

export type Received = {
  readonly source: string;
  readonly offers: readonly Offer[];
  readonly added: readonly JudgedCheckpoint[];
  readonly notices: readonly Problem[];
};

/** Adds checkpoints, and changes no working file, branch or index. */
export function receiveCheckpoints(project: Project, request: ReceiveRequest): Promise<Received> {
  const repo = requireRepository(project);
  const lookHere = async (): Promise<AlreadyHere> => ({
    all: listCheckpoints(project),
    refs: await listSnapshotRefs(repo),
  });
  return withHolding(repo, async (holding) => {
    const { source, refs, remote, upstreams } = await collect(holding, request);
    const notices: Problem[] = [];
    // One bad parcel must not keep the others out.
    const passOver = (name: string, error: unknown): null => {
      const isOnly = refs.size === 1 && !request.choose;
      if (isOnly || !(error instanceof CheckpointError) || error.code === "cancelled") throw error;
      notices.push({ code: error.code, message: `${oneLine(name)}: ${describeFailure(error)}` });
      return null;
    };

    const before = await lookHere();
    const parcels = new Map<Offer, Parcel>();
    for (const [name, commit] of refs) {
      const parcel = await inspect(project, holding, name, commit).catch((error) => passOver(name, error));
      if (!parcel) continue;
      const { sender, sentAt } = parcel;
      parcels.set(
        { sender, sentAt, checkpoint: peek(project, parcel), isHere: isHere(project, parcel, before) },
        parcel,
      );
    }
    const offers = bySender([...parcels.keys()], request.sender).sort((a, b) => b.sentAt - a.sentAt);
    const chosen = (await request.choose?.(offers)) ?? offers;

    const paths = new Set<string | null>();
    for (const parcel of chosen.flatMap((offer) => parcels.get(offer) ?? [])) {
      throwIfCancelled(request.signal);
      const { base, branch } = parcel.manifest;
      const upstream = upstreams?.get(`refs/heads/${branch}`);
      const isKept = await withLock(repo, "notes", async () => {
        const now = await lookHere();
        if (isHere(project, parcel, now)) return true;
        const path = await keep(project, holding, { ...parcel, upstream }, now).catch((error) =>
          passOver(parcel.name, error),
        );
        paths.add(path);
        return path !== null;
      });
      if (isKept && remote && base !== null) await fetchFilesOf(repo, remote, base, request);
    }
    return { source, offers, added: paths.size > 0 ? await judged(project, paths) : [], notices };
  });
}

type Collected = {
  readonly source: string;
  /** Each parcel's ref, with its commit. */
  readonly refs: ReadonlyMap<string, string>;
  readonly remote?: Remote;
  /** By the name of each ref on the remote. A bare address cannot be tracked. */
  readonly upstreams?: ReadonlyMap<string, Upstream>;
};

async function collect(holding: Holding, request: ReceiveRequest): Promise<Collected> {
  const { repo } = holding;
  if (request.file !== undefined) return { source: request.file, refs: await openBundle(holding, request.file) };
  const remote = await chooseRemote(repo, request.remote, await readCurrentBranch(repo));
  const folder = request.choose || request.sender !== undefined ? PARCELS : folderOf(await requireSender(repo));
  const there = [...(await listRemoteRefs(repo, remote, "fetch", request))];
  const refs = new Map(there.filter(([name]) => name.startsWith(folder)));
  if (refs.size > 0) await fetchCommits(repo, remote, [...new Set(refs.values())], request);
  const trackable = (await listRemotes(repo)).includes(remote.name) ? there : [];
  const upstreams = new Map(trackable.map(([name, commit]) => [name, { remote: remote.name, commit }]));
  return { source: nameOf(remote), refs, remote, upstreams };
}

/** By a whole name or address, else by a part that only one sender has. */
function bySender(offers: Offer[], asked: string | undefined): Offer[] {
  if (asked === undefined) return offers;
  const wanted = asked.trim().toLowerCase();
  const namesOf = ({ sender }: Offer): string[] => [sender.name.toLowerCase(), sender.email.toLowerCase()];
  const exact = offers.filter((offer) => namesOf(offer).includes(wanted));
  const found =
    exact.length > 0 ? exact : offers.filter((offer) => namesOf(offer).some((name) => name.includes(wanted)));
  const addresses = (some: Offer[]): string[] => [...new Set(some.map(({ sender }) => sender.email.toLowerCase()))];
  if (addresses(found).length === 1) return found;
  const message =
    found.length > 0 ? `"${oneLine(asked)}" matches several senders.` : `Nothing waits from "${oneLine(asked)}".`;
  const known = addresses(found.length > 0 ? found : offers);
  throw new CheckpointError(
    "no-sender",
    message,
    known.length > 0 ? `The senders are ${nameSome(known, 10)}.` : "Nobody has sent anything there.",
  );
}

async function judged(project: Project, paths: ReadonlySet<string | null>): Promise<JudgedCheckpoint[]> {
  const { all, status } = await survey(project);
  return judgeCheckpoints(
    project,
    all.filter(({ path }) => paths.has(path)),
    status,
  );
}
