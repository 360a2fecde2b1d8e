import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFailure } from "../../base/errors";
import { lstatOrNull } from "../../base/files/read";
import { makeFolder } from "../../base/files/write";
import type { CheckCommand } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";

/** Lets these exact commands run in this clone from now on. Only for what the user has typed, or read and agreed to. */
export async function approve(project: Project, checks: readonly CheckCommand[]): Promise<void> {
  try {
    for (const check of checks) {
      const file = approvalOf(project, check);
      await makeFolder(dirname(file));
      await writeFile(file, "");
    }
  } catch (error) {
    throw writeFailure(error, "to the .git folder");
  }
}

export function unapprovedAmong<C extends CheckCommand>(project: Project, checks: readonly C[]): C[] {
  return checks.filter((check) => lstatOrNull(approvalOf(project, check)) === null);
}

/** In the git directory, where no commit, pull or note can put one. A digest, since a command may hold a secret. */
function approvalOf(project: Project, { command, folder = "" }: CheckCommand): string {
  const digest = createHash("sha256").update(`${folder}\0${command}`).digest("hex");
  return join(requireRepository(project).commonDir, "checkpoints", "approved", digest);
}

/** The whole command on one line, with every character that would not show, or could hide another, spelled out. */
export function describeForApproval({ command, folder }: CheckCommand): string {
  const spelled = (text: string): string =>
    text
      .replace(/[\p{C}\p{Z}](?<! )/gu, (hidden) => (hidden === "\n" ? "⏎ " : `<U+${hexOf(hidden)}>`))
      .replace(/ {9,}/g, (gap) => ` <${gap.length} spaces> `);
  return spelled(command) + (folder ? `   (in ${spelled(folder)})` : "");
}

function hexOf(character: string): string {
  return (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
}
