import { listHeadMoves } from "../git/head";
import { type LoggedCommit, readLog } from "../git/log";
import { isPartialClone, type Repository, shallowEdges } from "../git/repository";
import { isNotePath } from "../notes/locations";
import { type Project, requireRepository } from "../project/project";
import { type GraphCommit, History } from "./history";

/** Finding renames costs about a millisecond a commit, so older commits are only counted. */
const DETAILED_COMMITS = 2000;
/** As many ids as fit on a Windows command line. With more bases, the whole history is walked. */
const MOST_MERGE_BASE_ARGUMENTS = 400;

type Kept = { readonly key: string; readonly bases: ReadonlySet<string | null>; readonly history: History };

// An editor judges again at every file save, and history changes only with HEAD.
const lastRead = new WeakMap<Project, Kept>();

/** At most three processes, however many bases there are. Every base must be a commit that git has. */
export async function readHistory(
  project: Project,
  head: string | null,
  bases: ReadonlySet<string | null>,
): Promise<History> {
  const repo = requireRepository(project);
  const others = [...bases].filter((base) => base !== head);
  const key = [head, ...shallowEdges(repo)].join();
  const kept = lastRead.get(project);
  if (kept?.key === key && others.every((base) => kept.bases.has(base))) return kept.history;
  const commits = head === null || others.length === 0 ? [] : await readGraph(repo, await rangeOf(repo, head, others));
  const history = new History({
    head,
    commits,
    isNote: (path) => isNotePath(project.settings, path),
    madeHere: new Set(commits.length > 0 ? await commitsMadeIn(repo) : []),
  });
  lastRead.set(project, { key, bases, history });
  return history;
}

async function rangeOf(repo: Repository, head: string, bases: readonly (string | null)[]): Promise<string[]> {
  const tips = [head, ...bases.filter((base) => base !== null)];
  if (bases.includes(null) || tips.length > MOST_MERGE_BASE_ARGUMENTS) return tips;
  if (tips.length === 2) return [tips.join("...")];
  const common = (await repo.git.text(["merge-base", "--octopus", ...tips], { allowExit: [1] })).trim();
  return common === "" ? tips : [...tips, `^${common}`];
}

async function readGraph(repo: Repository, range: readonly string[]): Promise<GraphCommit[]> {
  const order = ["--date-order", `--max-count=${DETAILED_COMMITS}`];
  const log = (...options: string[]): Promise<LoggedCommit[]> => readLog(repo, range, [...order, ...options]);
  // Without blobs there is no telling a rename, and without trees no telling a change.
  const detailed = isPartialClone(repo)
    ? await log("--raw", "--no-renames").catch(() => log())
    : await log("--raw", "--find-renames", "-l1000").catch(() => log("--raw", "--no-renames"));
  if (detailed.length < DETAILED_COMMITS) return detailed;
  const details = new Map(detailed.map((commit) => [commit.id, commit]));
  const graph = await repo.git.text(["rev-list", "--stdin", "--date-order", "--parents"], {
    input: `${range.join("\n")}\n`,
  });
  return graph
    .trim()
    .split("\n")
    .map((line) => {
      const [id = "", ...parents] = line.split(" ");
      return details.get(id) ?? { id, parents };
    });
}

export async function commitsMadeIn(repo: Repository): Promise<string[]> {
  return (await listHeadMoves(repo))
    .filter(({ action }) => /^commit(?: \((?:amend|initial)\))?:/.test(action))
    .map(({ to }) => to);
}
