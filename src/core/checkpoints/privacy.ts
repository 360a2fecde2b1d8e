import { readFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { writeFailure } from "../base/errors";
import { lstatOrNull, readTextOrNull } from "../base/files/read";
import { makeFolder, replaceFile } from "../base/files/write";
import type { Repository } from "../git/repository";
import { notePlaces } from "../notes/locations";
import type { Project } from "../project/project";
import type { Checkpoint } from "./model";
import { isMine, isSamePerson, type People } from "./owner";

/**
 * A person's choice lives in their clone's own exclude file, which no commit carries and no pull replaces. A pull can
 * replace the .gitignore in the notes' folder, since git overwrites ignored files.
 */
const OPENING = "# checkpoint share and unshare keep these lines";
const CLOSING = "# end of checkpoint's lines";
const BLOCK = new RegExp(`^${OPENING}\\r?\\n([^]*?)^${CLOSING}\\r?\\n?`, "m");

export type Choice = "shared" | "private";

/** What this person has chosen for a folder of notes. Null where nothing is recorded. Starts no process. */
export function choiceFor(repo: Repository, folder: string): Choice | null {
  const rules = readRules(repo);
  return rules.includes(ruleFor(folder, "private"))
    ? "private"
    : rules.includes(ruleFor(folder, "shared"))
      ? "shared"
      : null;
}

/** Drops what was chosen for single notes there. */
export function recordChoice(repo: Repository, folder: string, choice: Choice): Promise<void> {
  const isAbout = (rule: string): boolean =>
    posix.dirname(rule.replace(/^!/, "")) === anchored(folder) || rule === ruleFor(folder, "shared");
  return writeRules(repo, [...readRules(repo).filter((rule) => !isAbout(rule)), ruleFor(folder, choice)]);
}

export function recordChoiceForNote(repo: Repository, path: string, choice: Choice): Promise<void> {
  const others = readRules(repo).filter((rule) => rule.replace(/^!/, "") !== anchored(path));
  return writeRules(repo, [...others, ruleForNote(path, choice)]);
}

/** Takes our lines out of the exclude file. */
export function forgetSharing(repo: Repository): Promise<void> {
  return writeRules(repo, []);
}

export function ignoresItself(root: string, folder: string): boolean {
  return /^\*\s*$/m.test(readTextOrNull(join(root, folder, ".gitignore")) ?? "");
}

/** Whether one rule may cover the folder. A setting can name one such as docs/, whose other files are work. */
export function isOnlyForNotes({ root, settings }: Project, folder: string): boolean {
  return (
    ignoresItself(root, folder) || notePlaces(settings).some((place) => place.folder === folder && place.dedicated)
  );
}

/**
 * Before a note is written: somebody else's choice to share is not this person's. A folder that is theirs alone and
 * that git sees stays as it is. True when this is what made their notes private.
 */
export async function keepOwnNotesPrivate(
  project: Project,
  path: string,
  { existing, people }: { readonly existing: readonly Checkpoint[]; readonly people: People },
): Promise<boolean> {
  const { repo, root } = project;
  const folder = posix.dirname(path);
  if (!repo || choiceFor(repo, folder) !== null) return false;
  if (ignoresItself(root, folder)) {
    // The folder's own rule serves meanwhile, as in a sandbox that makes .git read-only.
    await recordChoice(repo, folder, "private").catch(() => {});
    return false;
  }
  const sharer = people.committed.get(`${folder}/.gitignore`);
  const isOthersChoice = sharer
    ? people.user !== null && !isSamePerson(sharer, people.user)
    : existing.some((each) => posix.dirname(each.path) === folder && people.committed.has(each.path) && !isMine(each));
  if (!isOthersChoice) return false;
  if (isOnlyForNotes(project, folder)) await recordChoice(repo, folder, "private");
  else await recordChoiceForNote(repo, path, "private");
  return true;
}

function ruleFor(folder: string, choice: Choice): string {
  return choice === "private" ? `${anchored(folder)}/*` : `${anchored(folder)}/.checkpoint-*`;
}

/** `path` is from the folder of the file that will hold the rule. */
export function ruleForNote(path: string, choice: Choice): string {
  return (choice === "shared" ? "!" : "") + anchored(path);
}

function anchored(path: string): string {
  return `/${path.replace(/[\\*?[\] ]/g, "\\$&").replace(/[\r\n]/g, "?")}`;
}

function excludeFileOf(repo: Repository): string {
  return join(repo.commonDir, "info", "exclude");
}

function readRules(repo: Repository): string[] {
  return (BLOCK.exec(readTextOrNull(excludeFileOf(repo)) ?? "")?.[1] ?? "").split(/\r?\n/).filter(Boolean);
}

/** The user's own lines keep their bytes, in whatever encoding. */
async function writeRules(repo: Repository, rules: readonly string[]): Promise<void> {
  const file = excludeFileOf(repo);
  try {
    const before = lstatOrNull(file) ? await readFile(file, "latin1") : "";
    const rest = before.replace(BLOCK, "");
    const block = rules.length > 0 ? Buffer.from(`${[OPENING, ...rules, CLOSING].join("\n")}\n`) : Buffer.alloc(0);
    const after = Buffer.concat([block, Buffer.from(rest, "latin1")]);
    if (after.toString("latin1") === before) return;
    await makeFolder(dirname(file));
    await replaceFile(file, after);
  } catch (error) {
    throw writeFailure(error, ".git/info/exclude");
  }
}
