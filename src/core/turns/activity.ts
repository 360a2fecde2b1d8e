import { appendFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { filesIn, isFolder, lstatOrNull, readTextOrNull } from "../base/files/read";
import { parseObject } from "../base/text/json";
import { type TurnsHome, turnsPath } from "./folder";

// Who touched what while a turn runs. A hook writes here before every tool, so this starts no process and takes no lock.

/** An agent's tool that names no file still shows that the turn is alive. */
export type Activity = { readonly at: number; readonly by: "agent" | "user"; readonly paths: readonly string[] };

/** The git folder of the worktree at `root`, found without git. */
export function turnsHomeAt(root: string): TurnsHome {
  const dotGit = join(root, ".git");
  const linked = isFolder(dotGit) ? undefined : /^gitdir: (.+)/.exec(readTextOrNull(dotGit) ?? "")?.[1];
  return { gitDir: linked ? resolve(root, linked) : dotGit };
}

export function runningKeys(home: TurnsHome): string[] {
  return filesIn(turnsPath(home, "running")).flatMap((file) => (file.endsWith(".json") ? basename(file, ".json") : []));
}

export function activityPath(home: TurnsHome, key: string): string {
  return turnsPath(home, "running", `${key}.log`);
}

/** Does nothing unless that session has a turn running. */
export function noteActivity(home: TurnsHome, key: string, activity: Activity): void {
  if (!lstatOrNull(turnsPath(home, "running", `${key}.json`))) return;
  if (lstatOrNull(activityPath(home, key))?.isFile() === false) return;
  appendFileSync(activityPath(home, key), `${JSON.stringify(activity)}\n`);
}

/** Tells each running turn that these changes are not its own. */
export function noteUserEdit(home: TurnsHome, paths: readonly string[], at: number): void {
  for (const key of runningKeys(home)) noteActivity(home, key, { at, by: "user", paths });
}

export function readActivity(home: TurnsHome, key: string): Activity[] {
  return (readTextOrNull(activityPath(home, key)) ?? "").split("\n").flatMap((line): Activity[] => {
    const { at, by, paths } = parseObject(line) ?? {};
    return typeof at === "number" && (by === "agent" || by === "user") && Array.isArray(paths)
      ? [{ at, by, paths }]
      : [];
  });
}
