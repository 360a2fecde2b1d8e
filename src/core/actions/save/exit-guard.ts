import { rmSync } from "node:fs";
import { readTextOrNull } from "../../base/files/read";

export type ExitGuard = { readonly watch: (file: string) => void; readonly release: () => void };

/** A hook that is out of time exits in the middle of a save. The note that names this snapshot then goes with it. */
export function guardAgainstExit(snapshot: string | undefined): ExitGuard {
  let note: string | undefined;
  const withdraw = (): void => {
    if (note && snapshot && readTextOrNull(note)?.includes(snapshot)) rmSync(note, { force: true });
  };
  if (snapshot) process.once("exit", withdraw);
  return {
    watch: (file) => {
      note = file;
    },
    release: () => process.off("exit", withdraw),
  };
}
