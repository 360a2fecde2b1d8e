import { CheckpointError } from "../../base/errors";
import { MEGABYTE } from "../../base/files/sizes";
import { findCredentials } from "../../base/secrets/credentials";
import { nameSome, shortCommit, showPath } from "../../base/text/words";
import { findEncrypted } from "../../git/encrypted";
import { blobId, readBlob } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { requireBlobs } from "../../snapshots/blobs";
import { isSecretLikePath } from "../../snapshots/leave-out";
import { distinct, type Outgoing, type OutgoingBlob } from "./outgoing";

/** Where a credential stands. `where` says which version of the file it is in, unless that is the plain one. */
export type Leak = {
  readonly path: string;
  readonly line: number;
  readonly kind: string;
  readonly where: string | null;
};

const BATCH_BYTES = 16 * MEGABYTE;
const MOST_IN_A_FILE = 3;
const WHERE = { working: null, staged: "staged", unsaved: "unsaved text", committed: "in an unpushed commit" };

export async function findLeaks(
  repo: Repository,
  { commits, blobs }: Outgoing,
  note: { path: string; text: string },
): Promise<Leak[]> {
  const leaks = [
    ...leaksIn(note.text, note.path, null),
    ...commits.flatMap(({ id, message }) => leaksIn(message, `message of commit ${shortCommit(id)}`, null)),
  ];
  for (const batch of inBatches(distinct(blobs))) {
    const contents = await requireBlobs(
      repo,
      batch.map(({ id }) => id),
    );
    for (const [index, { path, kind }] of batch.entries()) {
      // Without its zeros, UTF-16 shows its Latin text too.
      const found = leaksIn(String(contents[index]).replaceAll("\0", ""), path, WHERE[kind]);
      const isSecretFile = kind === "committed" && found.length === 0 && isSecretLikePath(path);
      leaks.push(...(isSecretFile ? [{ path, line: 1, kind: "a secret-like file", where: WHERE[kind] }] : found));
    }
  }
  return leaks;
}

function leaksIn(text: string, path: string, where: string | null): Leak[] {
  return findCredentials(text)
    .slice(0, MOST_IN_A_FILE)
    .map(({ kind, start }) => ({ path, line: text.slice(0, start).split("\n").length, kind, where }));
}

function inBatches(blobs: readonly OutgoingBlob[]): OutgoingBlob[][] {
  const batches: OutgoingBlob[][] = [];
  let room = 0;
  for (const blob of blobs) {
    if (blob.size >= room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(blob);
    room -= blob.size;
  }
  return batches;
}

export function describeLeak({ path, line, kind, where }: Leak): string {
  return `${showPath(path)}:${line} (${[kind, where].filter(Boolean).join(", ")})`;
}

/** A file may have been committed before its filter was set up. No flag lets that leave. */
export async function refusePlainText(repo: Repository, { blobs }: Outgoing): Promise<void> {
  const committed = blobs.filter(({ kind, size }) => kind === "committed" && size > 0);
  const encrypted = await findEncrypted(repo, [...new Set(committed.map(({ path }) => path))]);
  const plain = new Set<string>();
  for (const blob of committed) if (encrypted.has(blob.path) && (await isPlainText(repo, blob))) plain.add(blob.path);
  if (plain.size === 0) return;
  throw new CheckpointError(
    "not-encrypted",
    `Nothing was sent. Git should encrypt ${nameSome([...plain].map(showPath))}, but an unpushed commit holds that in plain text.`,
    "Rewrite that commit with the filter in place, save again, and send that.",
  );
}

/** Plain text comes through the filter's way out unchanged, and is changed on its way in. */
async function isPlainText(repo: Repository, { id, path }: OutgoingBlob): Promise<boolean> {
  const stored = await readBlob(repo, id);
  const shown = await readBlob(repo, id, path).catch(() => stored);
  if (
    blobId(repo, Buffer.from(shown.toString("latin1").replaceAll("\r\n", "\n"), "latin1")) !== id &&
    !shown.equals(stored)
  )
    return false;
  return (await repo.git.text(["hash-object", "--stdin", `--path=${path}`], { input: stored })).trim() !== id;
}
