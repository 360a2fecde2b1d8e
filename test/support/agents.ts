import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { TestRepo, temporaryFolder } from "./repo";

/** A throwaway home folder, and the variables that keep every agent's settings inside it. */
export function throwawayHome() {
  const home = new TestRepo();
  const moved = ["XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"];
  const env = { HOME: home.root, USERPROFILE: home.root, ...Object.fromEntries(moved.map((name) => [name, ""])) };
  return { home, env };
}

/** A PATH with these programs and no other: no node, no checkpoint, and none of this machine's agents. */
export function pathWith(...programs: string[]) {
  const bin = join(temporaryFolder(), "bin");
  mkdirSync(bin);
  for (const program of programs) {
    const found = (process.env.PATH ?? "")
      .split(delimiter)
      .map((folder) => join(folder, program))
      .find(existsSync);
    symlinkSync(found ?? program, join(bin, program));
  }
  return bin;
}

/** Every file's text and every folder (as null), less git's own and the launcher's. */
export function treeOf(root: string) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [
      path.slice(root.length + 1).replaceAll("\\", "/"),
      entry.isFile() ? readFileSync(path, "utf8") : null,
    ] as const;
  });
  return Object.fromEntries(entries.filter(([path]) => !/^\.(git|repo-checkpoints)(\/|$)/.test(path)));
}
