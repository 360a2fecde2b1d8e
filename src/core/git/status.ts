import { join } from "node:path";
import { isHome } from "../base/files/home";
import { foldersAbove, isRepoPath } from "../base/files/paths";
import { lstatOrNull } from "../base/files/read";
import { branchBeingRebased, type Repository } from "./repository";

/** A file as git records it. */
export type TreeEntry = { readonly mode: string; readonly id: string };

/** One path that differs somewhere between HEAD, the index and the working tree. A rename is two entries. */
export type StatusEntry = {
  readonly path: string;
  /** The two letters of `git status --short`, such as ` M`, `A `, `UU` or `??`. */
  readonly code: string;
  readonly head: TreeEntry | null;
  /** Null when it is not in the index, is only intended to be added, or is in conflict. */
  readonly index: TreeEntry | null;
  /** Stages 1 to 3, for a path in conflict. */
  readonly conflict: readonly (TreeEntry | null)[] | null;
  /** A submodule, or an untracked repository inside this one. */
  readonly isRepository: boolean;
};

export type Status = {
  /** Null before the first commit. */
  readonly head: string | null;
  /** Null when HEAD is detached. During a rebase it is the branch being rebased. */
  readonly branch: string | null;
  readonly entries: readonly StatusEntry[];
  /** The folders and files that git could not look at, and so does not list. Absent when there are none. */
  readonly unreadable?: readonly string[];
  /** Untracked files that a caller short of time has taken out of `entries`. A snapshot only names them. */
  readonly postponed?: readonly string[];
  /** Untracked files were not looked for, since they are the rest of the user's home folder. */
  readonly trackedOnly?: true;
};

const COMPLAINT =
  /^warning: could not open directory '([\s\S]*?)\/': [^'\n]+$|^(?!warning: |error: )(.+): Permission denied$/gm;

export async function readStatus(repo: Repository, signal?: AbortSignal): Promise<Status> {
  const trackedOnly = isHome(repo.root) && !(await asksForUntracked(repo));
  const options = [
    "--branch",
    "--no-ahead-behind",
    `--untracked-files=${trackedOnly ? "no" : "all"}`,
    "--no-renames",
    "--ignore-submodules=none",
  ];
  const { stdout, stderr } = await repo.git.run(["status", "--porcelain=v2", "-z", ...options], { signal });
  const status = {
    ...parseStatus(stdout.toString()),
    ...parseComplaints(repo, stderr),
    ...(trackedOnly && { trackedOnly }),
  };
  return status.branch === null ? { ...status, branch: branchBeingRebased(repo) } : status;
}

async function asksForUntracked({ git }: Repository): Promise<boolean> {
  return (await git.text(["config", "--local", "--get", "status.showUntrackedFiles"], { allowExit: [1] })) === "all\n";
}

/** Git only warns of what it cannot read, and goes on as if nothing had changed there. */
function parseComplaints({ root }: Repository, stderr: string): Pick<Status, "unreadable"> {
  const named = [...stderr.matchAll(COMPLAINT)].map(([, folder, file]) => folder ?? file ?? "");
  // The last thing on the way that can be seen is the folder that hides the rest.
  const seen = named.flatMap(
    (path) => [...foldersAbove(path), path].findLast((each) => lstatOrNull(join(root, each))) ?? [],
  );
  return seen.length > 0 ? { unreadable: [...new Set(seen)].filter((path) => isRepoPath(path)) } : {};
}

function parseStatus(output: string): Status {
  let head: string | null = null;
  let branch: string | null = null;
  const entries = new Map<string, StatusEntry>();
  for (const record of output.split("\0")) {
    if (record.startsWith("# branch.oid ") && !record.endsWith("(initial)")) head = record.slice(13);
    else if (record.startsWith("# branch.head ") && !record.endsWith(" (detached)")) branch = record.slice(14);
    const entry = parseEntry(record);
    // After `git rm --cached` a path is listed twice, as deleted and as untracked; the first says more.
    if (entry && !entries.has(entry.path)) entries.set(entry.path, entry);
  }
  return { head, branch, entries: [...entries.values()] };
}

function parseEntry(record: string): StatusEntry | null {
  if (record.startsWith("? ")) {
    const path = record.slice(2).replace(/\/$/, "");
    return { path, code: "??", head: null, index: null, conflict: null, isRepository: record.endsWith("/") };
  }
  if (!record.startsWith("1 ") && !record.startsWith("u ")) return null;
  const fields = record.split(" ");
  const entryAt = (modeField: number, idField: number): TreeEntry | null => {
    const [mode = "", id = ""] = [fields[modeField], fields[idField]];
    return /^0*$/.test(mode) ? null : { mode, id };
  };
  const code = (fields[1] ?? "").replaceAll(".", " ");
  const isRepository = fields[2]?.startsWith("S") ?? false;
  if (record.startsWith("1 ")) {
    const path = fields.slice(8).join(" ");
    return { path, code, head: entryAt(3, 6), index: entryAt(4, 7), conflict: null, isRepository };
  }
  const conflict = [entryAt(3, 7), entryAt(4, 8), entryAt(5, 9)];
  return { path: fields.slice(10).join(" "), code, head: conflict[1] ?? null, index: null, conflict, isRepository };
}
