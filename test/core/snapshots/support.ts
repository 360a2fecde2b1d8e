import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect } from "vitest";
import { pauseWork } from "../../../src/core/actions/restore/pause";
import { restoreCheckpoint, undoChanges } from "../../../src/core/actions/restore/run";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { openProject } from "../../../src/core/project/project";
import type { TestRepo } from "../../support/repo";

export const SETTINGS = ".agents/checkpoints.json";

/** Put together here, so that no file holds what looks like a key. */
export const PRIVATE_KEY = `${["-----BEGIN", "OPENSSH", "PRIVATE", "KEY-----"].join(" ")}\nbm90IGEga2V5\n`;

export function lines(amount: number, changes: Record<number, string> = {}, end = "\n") {
  return Array.from({ length: amount }, (_, index) => (changes[index + 1] ?? `line ${index + 1}`) + end).join("");
}

/** Every file but the notes, read without git and without the product. */
export function filesOf(repo: TestRepo, folder = ""): Record<string, string> {
  const files = readdirSync(repo.path(folder)).flatMap((name) => {
    const path = folder + name;
    if (name === ".git" || path === ".agents/checkpoints") return [];
    const stats = lstatSync(repo.path(path));
    if (stats.isDirectory()) return Object.entries(filesOf(repo, `${path}/`));
    if (stats.isSymbolicLink()) return [[path, `link to ${readlinkSync(repo.path(path))}`]];
    return [[path, (stats.mode & 0o100 ? "executable " : "") + readFileSync(repo.path(path), "latin1")]];
  });
  return Object.fromEntries(files);
}

export function stateOf(repo: TestRepo) {
  const quietly = { GIT_OPTIONAL_LOCKS: "0" };
  return {
    files: filesOf(repo),
    head: repo.git("rev-list", "-1", "--ignore-missing", "HEAD"),
    // An intent to add has the empty blob, and no mode that matters.
    index: repo.git("ls-files", "--stage", "-v").replace(/\d{6} e69de29bb\w+/g, "empty"),
    status: repo.gitWith(quietly, "status", "--short", "--branch", "--no-renames", "--untracked-files=all"),
  };
}

export function refsOf(repo: TestRepo, kind = "") {
  return repo.git("for-each-ref", "--format=%(refname)", `refs/checkpoints/${kind}`).split("\n").filter(Boolean);
}

/** The contents of every object, reachable or not. */
export function allObjects(repo: TestRepo) {
  return repo.git("cat-file", "--batch-all-objects", "--batch");
}

export function expectSound(repo: TestRepo) {
  expect(repo.git("fsck", "--strict", "--no-dangling", "--no-progress")).toBe("");
}

export function gitWithInput(repo: TestRepo, input: string | Buffer, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  return execFileSync("git", [...identity, ...args], { cwd: repo.root, input })
    .toString()
    .trim();
}

export async function saveWithNotices(repo: TestRepo, request = {}) {
  return saveCheckpoint(await openProject(repo.root), { title: "Work", continues: null, ...request });
}

export async function save(repo: TestRepo, request = {}) {
  return (await saveWithNotices(repo, request)).checkpoint;
}

export async function restore(repo: TestRepo, checkpoint, mode = "replace", paths?: string[]) {
  return (await restoreCheckpoint(await openProject(repo.root), checkpoint, { mode, paths })).plan;
}

export async function undo(repo: TestRepo, id?: string) {
  return (await undoChanges(await openProject(repo.root), id)).plan;
}

export async function pause(repo: TestRepo, request = {}, progress = {}) {
  return pauseWork(await openProject(repo.root), { title: "Paused", ...request }, progress);
}

export function discardEdits(repo: TestRepo) {
  repo.git("reset", "-q", "--hard");
  repo.git("clean", "-fdq");
}

export function withUnsaved(...unsaved: { path: string | null; text: string }[]) {
  const state = { layout: null, groups: [], activeGroup: 0, breakpoints: [], terminals: [] };
  const texts = unsaved.map((each) => ({ name: each.path ?? "Untitled-1", language: "plaintext", ...each }));
  return { editors: { state, errors: [], unsaved: texts } };
}
