import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readTextOrNull } from "../base/files/read";
import { makeFolder, whenLetGo } from "../base/files/write";
import { parseObject } from "../base/text/json";
import { TURN_FORMAT } from "./model";

/** Null for a file that is missing, damaged, or of another format. */
export function readJson(path: string): Record<string, unknown> | null {
  const value = parseObject(readTextOrNull(path) ?? "");
  return value?.format === TURN_FORMAT ? value : null;
}

/** The agent waits for this, so it is not forced to the disk; git does no more for its loose objects. */
export async function writeJson(path: string, value: object): Promise<void> {
  await makeFolder(dirname(path));
  const text = `${JSON.stringify({ format: TURN_FORMAT, ...value })}\n`;
  await whenLetGo(() => writeFileAtomic(path, text, { fsync: false }));
}
