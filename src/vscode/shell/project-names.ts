import { basename, sep } from "node:path";

/** A folder's name, with as many of the folders above it as it takes to tell it from the others: "acme/api". */
export function nameAmong(root: string, roots: readonly string[]): string {
  const tail = (path: string, length: number): string => path.split(sep).slice(-length).join("/");
  for (let length = 1; length <= root.split(sep).length; length++) {
    const name = tail(root, length);
    if (roots.every((other) => other === root || tail(other, length) !== name)) return name;
  }
  return basename(root);
}
