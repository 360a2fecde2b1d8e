import { accessSync, constants, existsSync, statSync } from "node:fs";
import { isAbsolute, win32 } from "node:path";

/**
 * The program to start, or null when there is none. Windows looks for a bare name in the working folder first, where a
 * repository may have brought its own git.exe, so there it is the whole path of the one on the PATH.
 */
export function findGit(
  platform: NodeJS.Platform = process.platform,
  searchPath = process.env.PATH ?? "",
  exists: (path: string) => boolean = existsSync,
): string | null {
  if (platform !== "win32") return "git";
  const folders = searchPath.replaceAll('"', "").split(";").filter(win32.isAbsolute);
  return folders.map((folder) => win32.join(folder, "git.exe")).find((path) => exists(path)) ?? null;
}

/** A relative path does not count, since it would be looked for in the repository. */
export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isAbsolute(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}
