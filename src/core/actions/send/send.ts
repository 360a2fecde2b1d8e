import { CheckpointError, throwIfCancelled } from "../../base/errors";
import { MEGABYTE } from "../../base/files/sizes";
import { formatBytes, nameSome } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { readUser } from "../../checkpoints/people";
import type { JudgedCheckpoint } from "../../freshness/model";
import { lookUpObjects } from "../../git/objects";
import {
  askForCommon,
  chooseRemote,
  listRemoteRefs,
  nameOf,
  pushRef,
  type Reach,
  type Remote,
} from "../../git/remotes";
import type { Repository } from "../../git/repository";
import type { Person } from "../../notes/model";
import { splitStateComment } from "../../notes/state-comment";
import { type Project, requireRepository } from "../../project/project";
import { requireRoomFor, writeBundle } from "./bundle";
import { type Holding, withHolding } from "./holding";
import { describeLeak, findLeaks, type Leak, refusePlainText } from "./leaks";
import { distinct, listOutgoing, type Outgoing } from "./outgoing";
import { type Packed, pack } from "./pack";
import { folderOf, keyOf, PARCELS } from "./parcel";

export type SendRequest = Reach & {
  /** A remote's name or address. With neither this nor `file`, it is the branch's usual remote. */
  readonly remote?: string;
  /** An absolute path. */
  readonly file?: string;
  readonly allowSecrets?: boolean;
  /** Shows the plan. Nothing leaves unless it answers true. */
  readonly agree: (plan: SendPlan) => Promise<boolean>;
};

/** All that would leave. */
export type SendPlan = Outgoing &
  Pick<Packed, "ref" | "manifest" | "hasSnapshot"> & {
    readonly checkpoint: JudgedCheckpoint;
    readonly to: { readonly kind: "remote" | "file"; readonly name: string };
    /** Before compression. */
    readonly bytes: number;
    /** An earlier sending is there. */
    readonly replaces: boolean;
    /** The credentials that are allowed to leave. */
    readonly leaks: readonly Leak[];
  };

/** Where a parcel goes, and the commits that are there already. */
type Route = Pick<SendPlan, "to" | "replaces"> & {
  readonly had: readonly string[];
  readonly deliver: () => Promise<void>;
};

export async function sendCheckpoint(
  project: Project,
  checkpoint: JudgedCheckpoint,
  request: SendRequest,
): Promise<{ sent: boolean; plan: SendPlan }> {
  const home = requireRepository(project);
  const [sender, target] = await Promise.all([
    requireSender(home),
    request.file ?? chooseRemote(home, request.remote, checkpoint.branch),
  ]);
  return withHolding(home, async (holding) => {
    const packed = await pack(project, holding, checkpoint, sender);
    const { to, replaces, had, deliver } = await (typeof target === "string"
      ? toFile(holding, packed, target)
      : toRemote(holding, packed, target, request));
    const outgoing = await listOutgoing(holding.repo, packed.manifest, had);
    const bytes = distinct(outgoing.blobs).reduce((sum, { size }) => sum + size, packed.note.length);
    refuseOversize(project, bytes);
    await refusePlainText(holding.repo, outgoing);
    const leaks = await findLeaks(holding.repo, outgoing, {
      path: checkpoint.path,
      text: splitStateComment(packed.note.toString()).body,
    });
    if (leaks.length > 0 && !request.allowSecrets) throw secretsFound(leaks);

    const { ref, manifest, hasSnapshot } = packed;
    const plan = { ...outgoing, checkpoint, to, ref, manifest, hasSnapshot, bytes, replaces, leaks };
    if (!(await request.agree(plan))) return { sent: false, plan };
    throwIfCancelled(request.signal);
    await deliver();
    return { sent: true, plan };
  });
}

/** Takes this user's sending of it off the remote. False when none was there. */
export async function unsendCheckpoint(
  project: Project,
  checkpoint: Checkpoint,
  request: Reach & { readonly remote?: string; readonly dryRun?: boolean },
): Promise<{ wasThere: boolean; remote: string }> {
  const repo = requireRepository(project);
  const ref = folderOf(await requireSender(repo)) + keyOf(checkpoint);
  const remote = await chooseRemote(repo, request.remote, checkpoint.branch);
  const wasThere = (await listRemoteRefs(repo, remote, "push", request)).has(ref);
  if (wasThere && !request.dryRun) await pushRef(repo, remote, { ref, commit: null }, request);
  return { wasThere, remote: nameOf(remote) };
}

export async function requireSender(repo: Repository): Promise<Person> {
  const user = await readUser(repo);
  if (user) return user;
  throw new CheckpointError(
    "no-user",
    "Git has no user.email, by which a sent checkpoint is known as yours.",
    "Set it with: git config user.email YOU@EXAMPLE.COM",
  );
}

async function toRemote(
  { repo, apart }: Holding,
  { ref, manifest: { base } }: Packed,
  remote: Remote,
  reach: Reach,
): Promise<Route> {
  const there = await listRemoteRefs(repo, remote, "push", reach);
  const tips = [...there].filter(([name]) => !name.startsWith(PARCELS));
  const known = await lookUpObjects(
    repo,
    tips.map(([, id]) => `${id}^{commit}`),
  );
  const had = known.flatMap((commit) => commit?.id ?? []);
  // A branch that has moved on since the last fetch no longer shows what it shares with this clone.
  const negotiates =
    base !== null &&
    !had.includes(base) &&
    tips.some(([name], index) => name.startsWith("refs/heads/") && !known[index]);
  return {
    to: { kind: "remote", name: nameOf(remote) },
    replaces: there.has(ref),
    had: [...had, ...(negotiates ? await askForCommon(repo, remote, base, reach) : [])],
    deliver: async () => {
      const commit = (await apart.git.text(["rev-parse", ref])).trim();
      await pushRef(repo, remote, { ref, commit, negotiates }, reach);
    },
  };
}

/** A file goes to somebody who has fetched what this clone last saw on its remotes. */
async function toFile(holding: Holding, { ref }: Packed, file: string): Promise<Route> {
  const replaces = await requireRoomFor(holding, file);
  const had = (await holding.repo.git.text(["rev-parse", "--remotes"])).split("\n").filter(Boolean);
  return { to: { kind: "file", name: file }, replaces, had, deliver: () => writeBundle(holding, file, ref, had) };
}

export function refuseOversize({ settings }: Project, bytes: number): void {
  if (bytes <= settings.maxSnapshotMegabytes * MEGABYTE) return;
  throw new CheckpointError(
    "too-large",
    `The checkpoint and its unpushed commits hold ${formatBytes(bytes)}, and the limit is ${settings.maxSnapshotMegabytes} MB.`,
    "Push the commits first, or raise maxSnapshotMegabytes.",
  );
}

function secretsFound(leaks: readonly Leak[]): CheckpointError {
  return new CheckpointError(
    "secrets-found",
    `Nothing was sent, because a credential would leave: ${nameSome(leaks.map(describeLeak), 10)}.`,
    "Take it out and save again. If it is no secret, send with --allow-secrets.",
  );
}
