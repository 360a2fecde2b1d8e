import { closeSync, openSync, readSync } from "node:fs";
import type { Problem } from "../base/errors";
import { isRepoPath } from "../base/files/paths";
import { MEGABYTE } from "../base/files/sizes";
import { nameSome } from "../base/text/words";
import { findCiphers } from "../git/encrypted";
import type { Repository } from "../git/repository";
import { SETTINGS_FILE, type Settings } from "../project/settings";
import { type DiskEntry, type DiskFile, LINK_MODE } from "./disk";

export const LEFT_OUT_REASONS = [
  "secret",
  "too-large",
  "over-total",
  "repository",
  "unreadable",
  "ignored",
  "encrypted",
  "hidden",
  "no-time",
] as const;
export type LeftOutReason = (typeof LEFT_OUT_REASONS)[number];
export type LeftOut = { readonly path: string; readonly reason: LeftOutReason };

/** Something that a snapshot might hold: a path with all its versions, or an editor's unsaved text. */
export type Candidate = {
  readonly path: string;
  readonly source: DiskEntry | { readonly kind: "text"; readonly bytes: Buffer };
  /** It is in HEAD or in the index. */
  readonly tracked: boolean;
  readonly ignored?: boolean;
  /** Set by `markEncrypted`. */
  readonly encrypted?: boolean;
};

const SNIFFED_BYTES = 512;

const SECRET_NAMES = [
  /^\.env(?:rc)?(?:[._-].*)?$|\.env$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^.]*)?$/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|tfstate\.backup)$/,
  /^(?:[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|dev\.vars)|kubeconfig)$/,
  /^\.?(?:credentials|secrets?)(?:\.(?:local|dev|prod|production))?(?:\.(?:json|ya?ml|toml|ini|txt))?$/,
  /^(?:client_secret|service[-_]?account).*\.json$/,
];
const SECRET_FOLDER = /(?:^|\/)\.(?:ssh|gnupg|aws|kube)\//;
const MEANT_FOR_SHARING = /(?:^|[._-])(?:example|sample|template|dist|defaults|schema)(?:\.|$)|\.pub$/;
const PRIVATE_KEY = /^\s*(?:-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File-)|"private_key":\s*"-----BEGIN/;

export function isSecretLikePath(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf("/") + 1);
  if (MEANT_FOR_SHARING.test(name)) return false;
  return SECRET_FOLDER.test(lower) || SECRET_NAMES.some((pattern) => pattern.test(name));
}

/** A tracked file is work whatever its size, so only the limit of the whole snapshot applies to it. */
export function isTooLarge(settings: Settings, size: number, tracked: boolean): boolean {
  return size > MEGABYTE * Math.min(settings.maxSnapshotMegabytes, tracked ? Infinity : settings.maxFileMegabytes);
}

/** Asks git what `decideLeftOut` cannot see on the disk. Whatever is about to be stored goes through both. */
export async function markEncrypted<T extends Candidate>(repo: Repository, candidates: readonly T[]): Promise<T[]> {
  return withCiphers(candidates, await ciphersOf(repo, candidates));
}

export function ciphersOf(repo: Repository, files: readonly { readonly path: string }[]): Promise<Map<string, string>> {
  const paths = files.map(({ path }) => path).filter((path) => isRepoPath(path));
  return findCiphers(repo, paths);
}

export function withCiphers<T extends Candidate>(candidates: readonly T[], ciphers: ReadonlyMap<string, string>): T[] {
  return candidates.map((each) => (ciphers.has(each.path) ? { ...each, encrypted: true } : each));
}

/** The one decision of what a snapshot does not hold. It hashes nothing, as an object written is a secret stored. */
export function decideLeftOut<T extends Candidate>(
  settings: Settings,
  candidates: readonly T[],
): Map<T, LeftOutReason> {
  const reasons = new Map<T, LeftOutReason>();
  let room = settings.maxSnapshotMegabytes * MEGABYTE;
  // Tracked files first, then the smallest, so that one large file does not crowd out many.
  const ranked = candidates.toSorted((a, b) => Number(b.tracked) - Number(a.tracked) || sizeOf(a) - sizeOf(b));
  for (const candidate of ranked) {
    const reason = reasonFor(settings, candidate, room);
    if (reason) reasons.set(candidate, reason);
    else room -= sizeOf(candidate);
  }
  return reasons;
}

function reasonFor(settings: Settings, candidate: Candidate, room: number): LeftOutReason | null {
  const { path, source, tracked, ignored } = candidate;
  if (ignored) return "ignored";
  if (source.kind === "repository") return "repository";
  if (isSecretLikePath(path)) return "secret";
  if (candidate.encrypted) return "encrypted";
  if (source.kind === "unreadable" || (source.kind !== "text" && !isRepoPath(path))) return "unreadable";
  if (isTooLarge(settings, sizeOf(candidate), tracked)) return "too-large";
  if (sizeOf(candidate) > room) return "over-total";
  if (source.kind !== "text" && source.kind !== "file") return null;
  const start = source.kind === "text" ? source.bytes.subarray(0, SNIFFED_BYTES) : readStart(source);
  if (start === null) return "unreadable";
  return PRIVATE_KEY.test(start.toString()) ? "secret" : null;
}

function sizeOf({ source }: Candidate): number {
  if (source.kind === "text") return source.bytes.length;
  return source.kind === "file" ? source.size : 0;
}

function readStart({ location, mode }: DiskFile): Buffer | null {
  if (mode === LINK_MODE) return Buffer.alloc(0);
  try {
    const descriptor = openSync(location, "r");
    try {
      const start = Buffer.alloc(SNIFFED_BYTES);
      return start.subarray(0, readSync(descriptor, start));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return null;
  }
}

/** Completes "Left out as …" and "Left alone as …". */
export function describeReason(settings: Settings, reason: LeftOutReason): string {
  return {
    secret: "secret-like",
    "too-large": `too large (maxFileMegabytes is ${settings.maxFileMegabytes}, maxSnapshotMegabytes ${settings.maxSnapshotMegabytes})`,
    "over-total": `over the total of ${settings.maxSnapshotMegabytes} MB (maxSnapshotMegabytes in ${SETTINGS_FILE})`,
    repository: "a submodule or nested repository",
    unreadable: "unreadable",
    ignored: "ignored by git",
    encrypted: "encrypted by a git filter",
    hidden: "hidden from git by assume-unchanged or skip-worktree",
    "no-time": "untracked, for lack of time",
  }[reason];
}

/** One notice for each reason, such as "Left out of the snapshot as secret-like: .env." */
export function describeLeftOut(settings: Settings, leftOut: readonly LeftOut[], opening: string): Problem[] {
  return LEFT_OUT_REASONS.flatMap((reason) => {
    const paths = [...new Set(leftOut.filter((item) => item.reason === reason).map(({ path }) => path))];
    const message = `${opening} as ${describeReason(settings, reason)}: ${nameSome(paths, 10)}.`;
    return paths.length > 0 ? [{ code: `left-out-${reason}`, message }] : [];
  });
}
