import { StringDecoder } from "node:string_decoder";
import type { Repository } from "./repository";

/** `from` is set for a rename; `id` is null for a deletion, and `before` for a new file. */
export type PathChange = {
  readonly path: string;
  readonly from: string | null;
  readonly id: string | null;
  readonly before: string | null;
  readonly isNewPath: boolean;
};

export type LoggedCommit = {
  readonly id: string;
  readonly parents: readonly string[];
  readonly at: number;
  readonly author: string;
  readonly subject: string;
  /** Empty for a merge, and unless the options ask for `--raw`. */
  readonly changes: readonly PathChange[];
};

// Each of these stands against a setting that would change the answer.
const PLAIN_OUTPUT = [
  "-z",
  "--format=%H%x00%P%x00%ct%x00%an%x00%s",
  "--encoding=UTF-8",
  "--no-abbrev",
  "--no-color",
  "--no-show-signature",
  "--no-follow",
  "--no-relative",
  "--root",
];

/** `revisions` are object ids, or ranges of them. Newest first. */
export async function readLog(
  repo: Repository,
  revisions: readonly string[],
  options: readonly string[],
  paths: readonly string[] = [],
): Promise<LoggedCommit[]> {
  const lines = [...revisions, ...(paths.length > 0 ? ["--", ...paths.filter((path) => !path.includes("\n"))] : [])];
  return parseLog(
    await repo.git.text(["log", ...PLAIN_OUTPUT, ...options, "--stdin"], { input: `${lines.join("\n")}\n` }),
  );
}

/** The commits that last changed these paths. It walks back no further than the oldest of them. */
export async function findLastChanges(repo: Repository, head: string, paths: readonly string[]): Promise<string[]> {
  const waiting = new Set(paths.filter((path) => !path.includes("\n")));
  if (waiting.size === 0) return [];
  const [found, decoder] = [new Set<string>(), new StringDecoder()];
  let [commit, rest] = ["", ""];
  const isEnough = (piece: Buffer): boolean => {
    const fields = (rest + decoder.write(piece)).split("\0");
    rest = fields.pop() ?? "";
    for (const field of fields) {
      // No path starts with a slash.
      if (field.startsWith("/")) commit = field.slice(1);
      else if (waiting.delete(field.replace(/^\n/, ""))) found.add(commit);
    }
    return waiting.size === 0;
  };
  const args = ["log", ...PLAIN_OUTPUT, "--format=/%H", "--name-only", "--no-renames", "--stdin"];
  await repo.git.run(args, { input: `${[head, "--", ...waiting].join("\n")}\n`, isEnough });
  return [...found];
}

function parseLog(output: string): LoggedCommit[] {
  const fields = output.split("\0");
  let position = 0;
  const next = (): string => fields[position++] ?? "";
  const commits: LoggedCommit[] = [];
  while (position < fields.length - 1) {
    const [id, parents, seconds, author, subject] = [next().trim(), next(), next(), next(), next()];
    const changes: PathChange[] = [];
    while (/^\n?:/.test(fields[position] ?? "")) {
      const [, , old = "", blob = "", kind = ""] = next().split(" ");
      const from = kind.startsWith("R") ? next() : null;
      const [id, before] = [kind === "D" ? null : blob, kind === "A" ? null : old];
      changes.push({ from, path: next(), id, before, isNewPath: from !== null || kind === "A" });
    }
    commits.push({
      id,
      parents: parents ? parents.split(" ") : [],
      at: Number(seconds) * 1000,
      author,
      subject,
      changes,
    });
  }
  return commits;
}
