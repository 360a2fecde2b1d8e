import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { GitFailure } from "./failures";
import { type Repository, withoutIndex } from "./repository";

const NAMED_AS_CIPHER = /crypt|cipher|secret|vault|sops|gpg|pgp|openssl|(?:^|[^a-z])(?:r?age|enc|seal)(?:[^a-z]|$)/i;
/** These put a pointer in git, and keep the content beside it as it is. */
const LARGE_FILE_FILTERS = ["lfs", "annex"];
const NO_FILTER = ["unspecified", "unset", "set", ""];
const PROBE_WORD = "legible";
/** As JSON it is also YAML, so a filter that encrypts only a document's values takes it. */
const PROBE = `{ "probe": "${PROBE_WORD}" }\n`;

/** The paths whose content git encrypts with a filter, as for git-crypt. One process, unless a filter applies. */
export async function findEncrypted(repo: Repository, paths: readonly string[]): Promise<Set<string>> {
  const encrypted: string[][] = [];
  for (const [filter, filtered] of await groupByFilter(repo, paths)) {
    if (await encrypts(repo, filter, filtered[0] ?? "")) encrypted.push(filtered);
  }
  return new Set(encrypted.flat());
}

async function groupByFilter(repo: Repository, paths: readonly string[]): Promise<Map<string, string[]>> {
  const groups = new Map<string, string[]>();
  if (paths.length === 0) return groups;
  // Git looks in the index only for rules that are gone from the disk.
  const needsIndex = paths.some((path) => posix.basename(path) === ".gitattributes");
  const output = await repo.git.text(["check-attr", "-z", "--stdin", "filter"], {
    input: `${paths.join("\0")}\0`,
    env: needsIndex ? {} : withoutIndex(repo),
  });
  const fields = output.split("\0");
  for (const [index, path] of paths.entries()) {
    const filter = fields[index * 3 + 2] ?? "";
    if (NO_FILTER.includes(filter) || LARGE_FILE_FILTERS.includes(filter)) continue;
    const group = groups.get(filter) ?? [];
    group.push(path);
    groups.set(filter, group);
  }
  return groups;
}

/** A name is enough, since a locked repository has no filter to try. */
async function encrypts(repo: Repository, filter: string, path: string): Promise<boolean> {
  if (NAMED_AS_CIPHER.test(filter)) return true;
  const cleaned = await cleanProbe(repo, filter, path);
  if (cleaned !== null && cleaned !== "") return !cleaned.toLowerCase().includes(PROBE_WORD);
  const command = await repo.git.text(["config", "--get", `filter.${filter}.clean`], { allowExit: [1] });
  return NAMED_AS_CIPHER.test(command);
}

/** What git would store if the file held the probe. Null where the filter refuses it. */
async function cleanProbe({ git }: Repository, filter: string, path: string): Promise<string | null> {
  const env = { GIT_OBJECT_DIRECTORY: await mkdtemp(join(tmpdir(), "checkpoint-")) };
  try {
    // This command would miss a rule that is only in the index.
    const rules = join(env.GIT_OBJECT_DIRECTORY, "attributes");
    await writeFile(rules, `* filter=${filter}\n`);
    const args = ["-c", `core.attributesFile=${rules}`, "hash-object", "-w", "--stdin", `--path=${path}`];
    const { stdout, stderr } = await git.run(args, { input: PROBE, env });
    if (/^error: external filter/m.test(stderr)) return null;
    return await git.text(["cat-file", "blob", stdout.toString().trim()], { env });
  } catch (error) {
    if (error instanceof GitFailure) return null;
    throw error;
  } finally {
    await rm(env.GIT_OBJECT_DIRECTORY, { recursive: true, force: true });
  }
}
