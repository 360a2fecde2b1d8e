import { resolve } from "node:path";
import { CheckpointError, type Problem } from "../../base/errors";
import { isFileInside, realPathOf, relativeInside, spelledAsOnDisk, toRepoPath } from "../../base/files/paths";
import { isFolder, lstatOrNull } from "../../base/files/read";
import { DAY, type Moment, momentOf } from "../../base/text/time";
import { isNotePath } from "../../notes/locations";
import { type CheckCommand, type FileRef, NO_WORDS, type Words } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";

const LONGEST_LIFE_IN_DAYS = 36_500;
const LONGEST_COMMAND = 2000;
const MOST_CHECKS = 20;

/** Only the fields that hold something, each trimmed. */
export function givenWords(words: Partial<Words> = {}): Partial<Words> {
  const entries = Object.entries(words).flatMap(([name, value]) => {
    const given = typeof value === "string" ? value.trim() : value?.map((item) => item.trim()).filter(Boolean);
    return name in NO_WORDS && given?.length ? [[name, given]] : [];
  });
  return Object.fromEntries(entries);
}

/** Reads `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`, as typed in `folder`. A path that is not there is tried from the root too. */
export function parseFileRef(project: Project, folder: string, typed: string): FileRef {
  const exists = (absolute: string): boolean => lstatOrNull(absolute) !== null;
  const places = (name: string): string[] => [resolve(folder, name), resolve(project.root, name)];
  const [, name = typed, line, last] =
    (!places(typed).some(exists) && /^(.+?):(\d{1,9})(?::\d+|-(\d{1,9}))?$/s.exec(typed)) || [];
  const absolute = places(name).find(exists) ?? resolve(folder, name);
  if (isFolder(absolute) && !lstatOrNull(absolute)?.isSymbolicLink()) {
    throw new CheckpointError("bad-file", `${name || "."} is a folder.`, "Name the files in it that matter.");
  }
  const path = toRepoPath(project.root, absolute);
  if (path === null) {
    throw new CheckpointError("bad-file", `${name} is outside the repository's files.`, "Name a file inside it.");
  }
  return fileRef(path, line, last);
}

function fileRef(path: string, first: string | undefined, last: string | undefined): FileRef {
  const line = Number(first) || null;
  return line !== null && Number(last) > line ? { path, line, lastLine: Number(last) } : { path, line };
}

export function missingFileNotices({ root, settings }: Project, files: readonly FileRef[]): Problem[] {
  return files.flatMap(({ path }) => {
    if (isNotePath(settings, path)) return { code: "not-work", message: `${path} is a note, so it is not in play.` };
    if (lstatOrNull(resolve(root, path))) return [];
    return { code: "missing-file", message: `${path} does not exist, and is recorded as absent.` };
  });
}

/** The files that the goal, the state and the next steps name by their whole path. */
export function filesNamedIn({ root }: Project, words: Partial<Words>): FileRef[] {
  const text = [words.goal, words.state, ...(words.next ?? [])].join("\n");
  return [...new Set(text.split(/[\s`"',;，。、]+/))].flatMap((word) => {
    if (word.length > 1000 || !/[./]\w/.test(word)) return [];
    const [, path = "", line, last] = /^\(?(.+?)(?::(\d{1,9})(?::\d+|-(\d{1,9}))?)?[).:!?]*$/.exec(word) ?? [];
    return isFileInside(root, path) ? [fileRef(spelledAsOnDisk(root, path), line, last)] : [];
  });
}

/** A command as typed in `folder`, which is where it will run. */
export function checkIn({ root }: Project, folder: string, command: string): CheckCommand {
  const inside = relativeInside(root, realPathOf(folder));
  return inside ? { command: command.trim(), folder: inside } : { command: command.trim() };
}

/** Refuses what a note could not hold, or what no code could be recorded for. */
export function validChecks<C extends CheckCommand>(project: Project, checks: readonly C[] = []): readonly C[] {
  const refuse = (message: string, hint: string): never => {
    throw new CheckpointError("bad-check", message, hint);
  };
  if (checks.length > 0) requireRepository(project);
  if (checks.length > MOST_CHECKS) refuse(`Give at most ${MOST_CHECKS} checks.`, "Run the rest from one script.");
  for (const { command } of checks) {
    if (!/\S/.test(command)) refuse("A check needs a command.", 'Give one such as "npm test".');
    if (command.length > LONGEST_COMMAND || /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u.test(command)) {
      const message = `A check's command is plain text of at most ${LONGEST_COMMAND} characters.`;
      refuse(message, "Put it in a script, and run that.");
    }
  }
  return checks;
}

/** Zero days mean never. */
export function expiryAfter(now: Date, days: number): Moment | "never" {
  if (!(days >= 0 && days <= LONGEST_LIFE_IN_DAYS)) {
    const hint = `Give a number of days up to ${LONGEST_LIFE_IN_DAYS}, or 0 for never.`;
    throw new CheckpointError("bad-expiry", `A checkpoint cannot expire in ${days} days.`, hint);
  }
  return days === 0 ? "never" : momentOf(new Date(now.getTime() + days * DAY));
}
