import { folded } from "../base/files/paths";
import type { FoundFile } from "./discover";

const ENDING = /\.(?:md|txt)$/i;

export function stemOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(ENDING, "");
}

/**
 * A file's name without its ending, lengthened by as many folders as it takes to tell it from the others. A guessed
 * note takes what the rest leave, so that finding one changes no other id.
 */
export function idsFor(files: readonly FoundFile[], mainCheckout: string): (file: FoundFile) => string {
  const ids = new Map<FoundFile, string>();
  const tail = ({ path, inMainCheckout }: FoundFile, length: number): string =>
    length === 1
      ? stemOf(path)
      : [...(inMainCheckout ? [mainCheckout] : []), ...path.replace(ENDING, "").split("/")].slice(-length).join("/");
  const assign = (group: readonly FoundFile[], isTaken: (id: string) => boolean): void => {
    let clashing = group;
    for (let length = 1; clashing.length > 0; length++) {
      const uses = new Map<string, number>();
      const before = clashing.map((file) => ids.get(file));
      for (const file of clashing) {
        const id = tail(file, length);
        ids.set(file, id);
        uses.set(id, (uses.get(id) ?? 0) + (isTaken(id) ? 2 : 1));
      }
      if (clashing.every((file, index) => ids.get(file) === before[index])) break;
      clashing = clashing.filter((file) => uses.get(ids.get(file) ?? "") !== 1);
    }
    // Those with no folder left to add, such as `a.md` beside `a.txt`.
    for (const file of clashing) ids.set(file, file.path);
  };
  const placed = files.filter(({ foundBy }) => foundBy !== "habit");
  assign(placed, () => false);
  if (placed.length < files.length) {
    // An id may be typed in any letter case.
    const taken = new Set([...ids.values(), ...placed.map(({ path }) => stemOf(path))].map(folded));
    const guessed = files.filter(({ foundBy }) => foundBy === "habit");
    assign(guessed, (id) => taken.has(folded(id)));
  }
  return (file) => ids.get(file) ?? file.path;
}
