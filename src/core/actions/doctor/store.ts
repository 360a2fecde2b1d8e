import type { Repository } from "../../git/repository";
import { listSnapshotRefs, REF_PREFIX, refName, type SnapshotRef } from "../../snapshots/refs";

/** Other tools keep refs under the same prefix, and so may a later version of ours. Those are not ours to remove. */
export async function listOwnRefs(repo: Repository): Promise<SnapshotRef[]> {
  const folders = (["saved", "trash", "safety"] as const).map((kind) => refName(kind, ""));
  return (await listSnapshotRefs(repo)).filter(({ name }) => folders.some((folder) => name.startsWith(folder)));
}

/** The bytes on disk of the objects that only our refs hold: what git could free if they all went. */
export async function storeSize(repo: Repository, refs: readonly SnapshotRef[]): Promise<number> {
  if (refs.length === 0) return 0;
  const options = ["--objects", "--disk-usage", "--missing=allow-any", "--ignore-missing"];
  const output = await repo.git.text(
    ["rev-list", ...options, "--stdin", "--not", `--exclude=${REF_PREFIX}*`, "--all"],
    {
      input: refs.map(({ commit }) => `${commit}\n`).join(""),
      env: { GIT_REF_PARANOIA: "0" },
    },
  );
  return Number(output);
}
