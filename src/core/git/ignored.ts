import type { Git } from "./gateway";

/** The paths that the ignore rules match, tracked or not. The index is never loaded. No path may lie beyond a symlink. */
export async function matchIgnoreRules(
  git: Git,
  paths: readonly string[],
  env: Readonly<Record<string, string>> = {},
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const output = await git.text(["check-ignore", "--no-index", "--verbose", "--non-matching", "-z", "--stdin"], {
    // This command refuses literal pathspecs; the leading "./" keeps a name such as ":x" from being read as magic.
    input: paths.map((path) => `./${path}\0`).join(""),
    env: { ...env, GIT_LITERAL_PATHSPECS: "0" },
    allowExit: [1],
  });
  const fields = output.split("\0");
  return new Set(paths.filter((_, index) => /^[^!]/.test(fields[index * 4 + 2] ?? "")));
}
