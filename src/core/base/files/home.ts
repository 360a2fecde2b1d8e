import { homedir } from "node:os";
import { join } from "node:path";
import { realPathOf } from "./paths";

/** Under the home folder, since that is the one place on which every agent, shell and editor agrees. */
export const OWN_FOLDER = ".repo-checkpoints";

/** A path in the folder that holds the launcher and the list of open windows. */
export function ownPath(...parts: string[]): string {
  return join(homedir(), OWN_FOLDER, ...parts);
}

export function isHome(folder: string): boolean {
  return realPathOf(folder) === realPathOf(homedir());
}
