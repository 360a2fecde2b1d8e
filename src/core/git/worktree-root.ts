import { dirname, join, resolve } from "node:path";
import { isHome } from "../base/files/home";
import { lstatOrNull } from "../base/files/read";

/** The nearest folder that holds a `.git`, found without running git. The home folder stands only for itself. */
export function findWorktreeRoot(folder: string): string | null {
  for (let current = resolve(folder); ; current = dirname(current)) {
    if (lstatOrNull(join(current, ".git"))) return isHome(current) && !isHome(folder) ? null : current;
    if (dirname(current) === current) return null;
  }
}
