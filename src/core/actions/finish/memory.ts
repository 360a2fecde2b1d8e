import { readFile, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { CheckpointError } from "../../base/errors";
import { createFile, replaceFile } from "../../base/files/write";
import { decodeNote, encodeNote } from "../../notes/encoding";
import type { Project } from "../../project/project";
import type { Settings } from "../../project/settings";
import { type Document, documentAt, textOf } from "./documents";

export const MEMORY_INDEX = "MEMORY.md";
const NEW_INDEX = "# Memory\n\n";

const CONVENTIONAL_FOLDERS = [".memory", ".agents/memory", ".claude/memory", ".private/memory", "memory"];

/** An index here is read, but a new memory would litter the folder. */
const READ_ONLY_FOLDERS = [".", ".private"];

const INDEX_LINE = /^\s*(?:[-*+]|\d+\.)\s+\**\[((?:\\.|[^\]\\])+)\]\((?:<([^>]+)>|([^)\s]+))\)\**[\s:—–-]*(.*)$/;

/** A fact that outlived its task, as its line in the index gives it. */
export type Memory = Document & { readonly title: string; readonly description: string };

/** Where memory files are written, our own folder first. */
export function memoryFolders(settings: Settings): string[] {
  return [`${settings.folder}/memory`, ...CONVENTIONAL_FOLDERS];
}

/** The folder that already has an index, else our own. */
export function memoryFolderOf(project: Project): string {
  const [own = "", ...others] = memoryFolders(project.settings);
  return [own, ...others].find((folder) => documentAt(project.root, `${folder}/${MEMORY_INDEX}`)) ?? own;
}

export function memoryIndexes(project: Project): Document[] {
  return [...new Set([...memoryFolders(project.settings), ...READ_ONLY_FOLDERS])].flatMap(
    (folder) => documentAt(project.root, posix.join(folder, MEMORY_INDEX)) ?? [],
  );
}

/** Every memory file that an index lists, in the order of the index. Starts no process. */
export function listMemory(project: Project): Memory[] {
  const memories = memoryIndexes(project).flatMap((index) =>
    textOf(index)
      .split("\n")
      .flatMap((line) => {
        const entry = readIndexLine(line, posix.dirname(index.path));
        const document = entry && documentAt(project.root, entry.path);
        return document ? [{ ...entry, ...document }] : [];
      }),
  );
  return [...new Map(memories.map((memory) => [memory.path, memory])).values()];
}

/** Appends the line of each memory file, by its path, that the index does not list yet. */
export async function addToIndex(root: string, folder: string, lines: ReadonlyMap<string, string>): Promise<void> {
  await createFile(join(root, folder, MEMORY_INDEX), NEW_INDEX);
  await editIndex(root, folder, (text) => {
    const listed = new Set(text.split("\n").map((line) => readIndexLine(line, folder)?.path));
    const added = [...lines].flatMap(([path, line]) => (listed.has(path) ? [] : [`${line}\n`])).join("");
    return added === "" || text === "" || text.endsWith("\n") ? text + added : `${text}\n${added}`;
  });
}

/** Takes these files' lines out, and removes an index of ours that has nothing else in it. */
export async function removeFromIndex(root: string, folder: string, paths: ReadonlySet<string>): Promise<void> {
  const index = documentAt(root, `${folder}/${MEMORY_INDEX}`);
  if (!index) return;
  const stays = (line: string): boolean => !paths.has(readIndexLine(line, folder)?.path ?? "");
  await editIndex(root, folder, (text) => text.split("\n").filter(stays).join("\n"));
  if (textOf(index) === NEW_INDEX) await rm(index.absolutePath);
}

async function editIndex(root: string, folder: string, edit: (text: string) => string): Promise<void> {
  const path = `${folder}/${MEMORY_INDEX}`;
  const index = documentAt(root, path);
  const decoded = index && decodeNote(await readFile(index.absolutePath));
  if (!decoded || decoded.problems.length > 0) {
    throw new CheckpointError(
      "bad-memory-index",
      `Cannot change ${path}: it is not a text file inside the repository.`,
      "Mend it or move it away, and try again.",
    );
  }
  const edited = edit(decoded.text);
  if (edited !== decoded.text) await replaceFile(index.absolutePath, encodeNote(edited, decoded.encoding));
}

function readIndexLine(line: string, folder: string): Pick<Memory, "path" | "title" | "description"> | null {
  const [, title, bracketed, plain, description = ""] = INDEX_LINE.exec(line) ?? [];
  const target = bracketed ?? plain?.replaceAll("%20", " ");
  if (title === undefined || !target?.toLowerCase().endsWith(".md")) return null;
  return { path: posix.join(folder, target), title: title.replace(/\\(.)/g, "$1"), description: description.trim() };
}
