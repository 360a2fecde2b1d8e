import { errnoOf } from "./errors";

export function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errnoOf(error) !== "EPERM";
  }
}
