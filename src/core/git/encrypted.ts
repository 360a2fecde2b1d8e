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
  return new Set((await findCiphers(repo, paths)).keys());
}

/** The same paths, each with the name of its filter. */
export async function findCiphers(repo: Repository, paths: readonly string[]): Promise<Map<string, string>> {
  const ciphers = new Map<string, string>();
  for (const [filter, filtered] of await groupByFilter(repo, paths)) {
    if (await encrypts(repo, filter, filtered[0] ?? "")) for (const path of filtered) ciphers.set(path, filter);
  }
  return ciphers;
}

/** What git would commit. Null unless the filter changes the text, and gives it back byte for byte. */
export async function encrypt(repo: Repository, filter: string, path: string, plain: Buffer): Promise<Buffer | null> {
  const stored = await runFilter(repo, filter, path, "clean", plain);
  return stored && (await decrypt(repo, filter, path, stored))?.equals(plain) ? stored : null;
}

/** Null where the filter is not set up, or lacks its key. */
export async function decrypt(repo: Repository, filter: string, path: string, stored: Buffer): Promise<Buffer | null> {
  const plain = await runFilter(repo, filter, path, "smudge", stored);
  return plain?.equals(stored) ? null : plain;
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
  const cleaned = (await runFilter(repo, filter, path, "clean", Buffer.from(PROBE)))?.toString();
  if (cleaned) return !cleaned.toLowerCase().includes(PROBE_WORD);
  const command = await repo.git.text(["config", "--get", `filter.${filter}.clean`], { allowExit: [1] });
  return NAMED_AS_CIPHER.test(command);
}

/**
 * Passes bytes through a filter, also when no rule names it for the path any more, and leaves no object behind. Null
 * where the filter refuses them.
 */
async function runFilter(
  { git }: Repository,
  filter: string,
  path: string,
  way: "clean" | "smudge",
  input: Buffer,
): Promise<Buffer | null> {
  const env = { GIT_OBJECT_DIRECTORY: await mkdtemp(join(tmpdir(), "checkpoint-")) };
  try {
    // These commands would miss a rule that is only in the index.
    const rules = join(env.GIT_OBJECT_DIRECTORY, "attributes");
    await writeFile(rules, `* filter=${filter} -text\n`);
    const withRule = ["-c", `core.attributesFile=${rules}`];
    const [into, outOf] =
      way === "clean" ? [`--path=${path}`, ["blob"]] : ["--no-filters", ["--filters", `--path=${path}`]];
    const written = await git.run([...withRule, "hash-object", "-w", "--stdin", into], { input, env });
    const read = await git.run([...withRule, "cat-file", ...outOf, written.stdout.toString().trim()], { env });
    return /^error: external filter/m.test(written.stderr + read.stderr) ? null : read.stdout;
  } catch (error) {
    if (error instanceof GitFailure) return null;
    throw error;
  } finally {
    await rm(env.GIT_OBJECT_DIRECTORY, { recursive: true, force: true });
  }
}
