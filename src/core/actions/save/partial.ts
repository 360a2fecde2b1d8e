import { randomBytes } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CheckpointError, writeFailure } from "../../base/errors";
import { resolveInside } from "../../base/files/paths";
import { maskCredentials } from "../../base/secrets/credentials";
import { LABELS } from "../../notes/conventions";
import type { Words } from "../../notes/model";
import type { Project } from "../../project/project";
import { withBlocker } from "./items";

/** What a failed save leaves, in the notes' folder or else the system's temporary one. */
export const PARTIAL_FILE = /^\.checkpoint-[0-9a-f]{12}\.partial\.txt$/;

/** A save or an update that failed after someone had typed something. */
export class SaveFailure extends CheckpointError {
  constructor(
    cause: CheckpointError,
    /** Their words, as Markdown. */
    readonly typed: string,
    /** Null when no place would take them. */
    readonly keptAt: string | null,
  ) {
    const kept = keptAt && `What you typed is kept in ${keptAt}`;
    super(cause.code, cause.message, [cause.hint, kept].filter(Boolean).join(" ") || null, { cause });
  }
}

export type TypedWords = { readonly title?: string; readonly words?: Partial<Words>; readonly blocked?: string };

/** Runs a save or an update. If it fails, what was typed goes to a partial file, and with the error. */
export async function keepWordsOnFailure<T>(project: Project, typed: TypedWords, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const failure = writeFailure(error, "the checkpoint");
    const text = describeTyped(typed);
    if (text === "" || failure.code === "cancelled") throw failure;
    throw new SaveFailure(failure, text, await writePartial(project, text));
  }
}

function describeTyped({ title, words: typed = {}, blocked }: TypedWords): string {
  const words = withBlocker(typed, blocked);
  const bullets = Object.entries(LABELS).flatMap(([name, label]) =>
    [words[name as keyof Words] ?? []].flat().map((text) => `- ${label}: ${text}\n`),
  );
  return maskCredentials((title ? `# ${title}\n\n` : "") + bullets.join(""));
}

async function writePartial({ root, settings }: Project, text: string): Promise<string | null> {
  for (const folder of [resolveInside(root, settings.folder), tmpdir()]) {
    if (folder === null) continue;
    const path = join(folder, `.checkpoint-${randomBytes(6).toString("hex")}.partial.txt`);
    try {
      await writeFile(path, text, { flag: "wx", mode: 0o600 });
      return path;
    } catch {
      await rm(path, { force: true }).catch(() => {});
    }
  }
  return null;
}
