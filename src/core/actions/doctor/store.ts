import type { Repository } from "../../git/repository";
import { findHarm, type Incomplete } from "../../snapshots/broken";
import {
  listRefNames,
  listSnapshotRefs,
  REF_PREFIX,
  refName,
  type SnapshotRef,
  TURNS_PREFIX,
} from "../../snapshots/refs";

/** Other tools keep refs under the same prefix, and so may a later version of ours. Those are not ours to remove. */
const FOLDERS = [...(["saved", "trash", "safety"] as const).map((kind) => refName(kind, "")), TURNS_PREFIX];

export type Store = {
  /** The snapshots, and whatever is damaged. */
  readonly refs: readonly SnapshotRef[];
  readonly incomplete: readonly Incomplete[];
};

export async function inspectStore(repo: Repository): Promise<Store> {
  const listed = (await listSnapshotRefs(repo)).filter(({ name }) => FOLDERS.some((folder) => name.startsWith(folder)));
  const { broken, incomplete } = await findHarm(repo, FOLDERS, listed);
  const refs = [...listed, ...broken.map((ref): SnapshotRef => ({ ...ref, kind: "damaged" }))];
  return { refs: [...new Map(refs.map((ref) => [ref.name, ref])).values()], incomplete };
}

/** The bytes on disk of the objects that only our refs hold: what git could free if they all went. */
export async function storeSize(repo: Repository, { refs: inspected, incomplete }: Store): Promise<number> {
  const harmed = new Set(
    [...inspected.filter(({ kind }) => kind === "damaged"), ...incomplete.map(({ ref }) => ref)].map(
      ({ name }) => name,
    ),
  );
  const refs = (await listRefNames(repo, FOLDERS)).filter(({ name }) => !harmed.has(name));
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
