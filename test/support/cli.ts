import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

export const CLI = resolve("dist/cli.js");

type Options = { input?: string | Buffer; env?: Record<string, string | undefined> };

/** Runs the built command line in a folder, as a user's shell would. */
export function checkpoint(folder: string, args: string[], { input = "", env }: Options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: folder,
    input,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}
