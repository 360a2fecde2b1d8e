import { findEncrypted } from "../../git/encrypted";
import type { Repository } from "../../git/repository";
import type { TreeEntry } from "../../git/status";
import { type Content, committed, type Scratch, sameEntry, withScratch } from "../../snapshots/content";
import { type DiskFile, SUBMODULE_MODE } from "../../snapshots/disk";
import { contentOf } from "../../turns/content";
import type { TurnFile, Version } from "../../turns/model";
import type { Identify } from "../../turns/work-state";
import { mergeFile } from "../restore/merge";
import { type Arrival, type CommittedChange, readCommittedChanges } from "./head-moves";

/**
 * Puts the commits that arrived during a turn into the earlier version of each file, as if they had come first. What
 * then still differs is the turn's own. A file in which the two cannot be told apart is marked.
 */
export async function withoutIncoming(
  repo: Repository,
  files: readonly TurnFile[],
  arrivals: readonly Arrival[],
  identify: Identify,
): Promise<TurnFile[]> {
  const shifted = new Map(files.map((file) => [file.path, file]));
  for (const arrival of arrivals) {
    const contested: Contested[] = [];
    for (const [path, change] of await readCommittedChanges(repo, arrival)) {
      const file = shifted.get(path);
      if (!file || file.sharedWith || sameEntry(file.before, change.to)) continue;
      if (sameEntry(file.before, change.from)) shifted.set(path, { ...file, before: asCommitted(change.to) });
      else contested.push({ file, change });
    }
    if (contested.length === 0) continue;
    for (const file of await withScratch(repo, (scratch) => mergeIn(scratch, contested, arrival, identify))) {
      shifted.set(file.path, file);
    }
  }
  return [...shifted.values()];
}

type Contested = { readonly file: TurnFile; readonly change: CommittedChange };

async function mergeIn(
  scratch: Scratch,
  contested: readonly Contested[],
  { from, to }: Arrival,
  identify: Identify,
): Promise<TurnFile[]> {
  const write = (pick: (each: Contested) => Content | null): Promise<Map<string, DiskFile>> =>
    scratch.write(
      contested.flatMap((each) => {
        const content = pick(each);
        return content && content.mode !== SUBMODULE_MODE ? [{ path: each.file.path, content }] : [];
      }),
    );
  const bases = await write(({ change }) => committed(from, change.from));
  const incoming = await write(({ change }) => committed(to, change.to));
  const earlier = await write(({ file }) => contentOf(file.before, from ?? to));
  const encrypted = await findEncrypted(
    scratch.repo,
    contested.map(({ file }) => file.path),
  );
  const merged: TurnFile[] = [];
  for (const { file, change } of contested) {
    const sides = { base: bases.get(file.path), saved: incoming.get(file.path), ours: earlier.get(file.path) };
    const { take, conflict } = await mergeFile(scratch, sides, { joinsTouching: true }, file.path);
    // The merge of an encrypted file is plain text, which may not be stored.
    if (conflict || (typeof take !== "string" && encrypted.has(file.path)))
      merged.push({ ...file, sharedWith: "commits" });
    else if (take === "saved") merged.push({ ...file, before: asCommitted(change.to) });
    else if (take !== "ours" && take.form === "merged") {
      const [id = ""] = await identify(scratch.repo, [await scratch.writeBytes(take.bytes, take.mode)]);
      merged.push({ ...file, before: { mode: take.mode, id, form: "raw" } });
    }
  }
  return merged;
}

function asCommitted(entry: TreeEntry | null): Version | null {
  return entry && { ...entry, form: "committed" };
}
