import { lookUpObjects } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { missingBlob } from "../../snapshots/blobs";
import { type Manifest, stagedEntries } from "../../snapshots/manifest";

/** A version of a file that would leave. */
export type OutgoingBlob = {
  readonly id: string;
  readonly path: string;
  readonly kind: "working" | "staged" | "unsaved" | "committed";
  readonly size: number;
};

export type OutgoingCommit = { readonly id: string; readonly message: string };

export type Outgoing = { readonly commits: readonly OutgoingCommit[]; readonly blobs: readonly OutgoingBlob[] };

/** All that a parcel carries to a side that has these commits, the note aside. */
export async function listOutgoing(
  repo: Repository,
  { base, files, unsaved }: Manifest,
  had: readonly string[],
): Promise<Outgoing> {
  const range = { input: [base, ...had.map((id) => `^${id}`), ""].join("\n") };
  const walk = (...options: string[]): Promise<string> => repo.git.text(["rev-list", ...options, "--stdin"], range);
  const log = base === null || had.includes(base) ? "" : await walk("--no-commit-header", "--format=%H%n%B%x00");
  const commits = Array.from(log.matchAll(/([0-9a-f]+)\n([^\0]*)\0/g), ([, id = "", message = ""]) => ({
    id,
    message,
  }));
  const inCommits = commits.length === 0 ? "" : await walk("--objects");
  const named: Omit<OutgoingBlob, "size">[] = [
    ...files.flatMap(({ path, work }) => (work ? [{ id: work.id, path, kind: "working" as const }] : [])),
    ...files.flatMap(({ path, staged }) =>
      stagedEntries(staged).map(({ id }) => ({ id, path, kind: "staged" as const })),
    ),
    ...unsaved.map(({ id, path, name }) => ({ id, path: path ?? name, kind: "unsaved" as const })),
    ...Array.from(inCommits.matchAll(/^(\S+) (.+)$/gm), ([, id = "", path = ""]) => ({
      id,
      path,
      kind: "committed" as const,
    })),
  ];
  const objects = await lookUpObjects(
    repo,
    named.map(({ id }) => id),
  );
  const blobs = named.flatMap((blob, index) => {
    const object = objects[index];
    if (!object) throw missingBlob(blob.id);
    return object.type === "blob" ? [{ ...blob, size: object.size }] : [];
  });
  return { commits, blobs };
}

export function distinct(blobs: readonly OutgoingBlob[]): OutgoingBlob[] {
  return [...new Map(blobs.toReversed().map((blob) => [blob.id, blob])).values()].reverse();
}
