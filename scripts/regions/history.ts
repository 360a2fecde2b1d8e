import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { languageNameOf } from "./parser";

const COMMITS = 3000;
const MOST_COMMITS_LATER = 20;
const LARGEST_FILE = 300_000;

/** A file before a commit, after it, and up to 20 commits later, by when it has changed again. */
export type Draw = { path: string; commit: string; before: string; after: string; later: string };

/** Whole numbers below a bound, the same for the same seed. */
export function seeded(seed: number): (below: number) => number {
  let count = 0;
  return (below) => createHash("sha256").update(`${seed} ${count++}`).digest().readUInt32BE() % below;
}

export function drawFrom(repository: string, draws: number, random: (below: number) => number): Draw[] {
  const git = (args: string[], input = "") =>
    execFileSync("git", ["-C", repository, ...args], { input, maxBuffer: 2 ** 30, stdio: "pipe" });
  const options = ["--first-parent", "--diff-merges=first-parent", "--raw", "--no-abbrev", "--no-renames"];
  const commits = git(["log", ...options, `--max-count=${COMMITS}`, "--format=%x00%h"])
    .toString()
    .split("\0")
    .slice(1)
    .reverse()
    .map((text) => {
      const changes = [...text.matchAll(/^:100\d+ 100\d+ (\w+) (\w+) M\t(.+)$/gm)]
        .map(([, before, after, path]) => ({ before, after, path }))
        .filter(({ path }) => languageNameOf(path));
      return { id: text.slice(0, 10), changes };
    });

  const plans = new Map<string, Draw>();
  for (let attempt = 0; commits.length > 0 && plans.size < draws && attempt < draws * 100; attempt++) {
    const at = random(commits.length);
    const { id, changes } = commits[at];
    const change = changes[random(changes.length || 1)];
    const following = commits.slice(at + 1, at + 2 + random(MOST_COMMITS_LATER)).flatMap((each) => each.changes);
    const later = following.findLast(({ path }) => path === change?.path)?.after;
    if (later && later !== change.after) plans.set(change.after, { ...change, commit: id, later });
  }

  const ids = [...new Set([...plans.values()].flatMap(({ before, after, later }) => [before, after, later]))];
  const output = git(["cat-file", "--batch"], ids.map((id) => `${id}\n`).join(""));
  const texts = new Map<string, string>();
  let position = 0;
  for (const id of ids) {
    const start = output.indexOf("\n", position) + 1;
    const size = Number(output.toString("latin1", position, start).split(" ")[2] ?? -1);
    if (size >= 0 && size <= LARGEST_FILE)
      texts.set(id, output.toString("utf8", start, start + size).replaceAll("\r\n", "\n"));
    position = start + size + 1;
  }
  return [...plans.values()].flatMap((plan) => {
    const [before, after, later] = [plan.before, plan.after, plan.later].map((id) => texts.get(id));
    return before && after && later && after !== later && after !== before ? [{ ...plan, before, after, later }] : [];
  });
}
