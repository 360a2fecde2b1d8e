import { CheckpointError } from "../../base/errors";
import { shortCommit } from "../../base/text/words";
import { readLog } from "../../git/log";
import { isObjectId, lookUpObjects } from "../../git/objects";
import type { Repository } from "../../git/repository";

/** A file's blob on either side of a commit; null where it is absent. */
type Version = { readonly path: string; readonly id: string } | null;

export type CommitChanges = {
  readonly subject: string;
  readonly files: readonly { readonly path: string; readonly before: Version; readonly after: Version }[];
};

/** What a commit changed against its first parent. Submodules have no text to show, and are left out. */
export async function readCommit(repo: Repository, id: string): Promise<CommitChanges> {
  const options = ["--max-count=1", "--ignore-missing", "--raw", "--find-renames", "--diff-merges=first-parent"];
  const [commit] = isObjectId(id) ? await readLog(repo, [id], options) : [];
  if (!commit)
    throw new CheckpointError("not-found", `Git does not know the commit ${shortCommit(id)}.`, "Fetch it first.");
  const { subject, changes } = commit;
  const names = changes.flatMap(({ path, from }) => [`${id}^:${from ?? path}`, `${id}:${path}`]);
  const objects = await lookUpObjects(repo, names);
  const versionAt = (index: number, path: string): Version => {
    const object = objects[index];
    return object?.type === "blob" ? { path, id: object.id } : null;
  };
  const files = changes.map(({ path, from }, index) => ({
    path,
    before: versionAt(index * 2, from ?? path),
    after: versionAt(index * 2 + 1, path),
  }));
  return { subject, files: files.filter(({ before, after }) => before || after) };
}
