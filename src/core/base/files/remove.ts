import { rmdir } from "node:fs/promises";
import { dirname } from "node:path";
import { relativeInside } from "./paths";

/** Removes the folder if it is empty, and so on upwards, short of `base`. */
export async function removeEmptyFolders(folder: string, base: string): Promise<void> {
  if (!relativeInside(base, folder)) return;
  await rmdir(folder).then(
    () => removeEmptyFolders(dirname(folder), base),
    () => undefined,
  );
}
