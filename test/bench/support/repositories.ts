import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { TestRepo } from "../../support/repo";
import { runProgram } from "./measure";

const FIRST_COMMIT_TIME = 1_700_000_000;
const FILES_PER_COMMIT = 3;

/** A file is one statement and that many functions. A commit changes one of these. */
type Shape = { files: number; commits?: number; functions?: number };

/** The path of a generated repository's file: a hundred to a folder, a hundred folders to a package. */
export function generatedPath(index: number) {
  return `packages/p${Math.floor(index / 10_000)}/m${Math.floor(index / 100) % 100}/file${index}.ts`;
}

/**
 * A clean repository on `main`, whose commits after the first each change a few files. It is kept outside the project,
 * all of which packaging walks, and what an earlier run did to it is undone. Two that are used at once need different
 * names.
 */
export function generatedRepository({ files, commits = 1, functions = 0 }: Shape, name = "repository") {
  const root = resolve(tmpdir(), "checkpoint-bench", `${name}-${files}-files-${commits}-commits`);
  const finished = resolve(root, ".git", "generated");
  const cached = existsSync(finished);
  if (!cached) rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  const repo = new TestRepo(realpathSync(root));
  if (!cached) {
    repo.git("init", "-q", "-b", "main");
    repo.git("config", "gc.auto", "0");
    runProgram(root, ["git", "fast-import", "--quiet"], { input: history(files, commits, functions) });
    writeFileSync(finished, repo.head());
  }
  reset(repo, repo.read(".git/generated"));
  return repo;
}

function reset(repo: TestRepo, head: string) {
  repo.git("checkout", "-q", "-f", "-B", "main", head);
  repo.git("clean", "-q", "-f", "-f", "-d", "-x");
  const others = repo.git("for-each-ref", "--format=delete %(refname)").replace(/^delete refs\/heads\/main$\n?/m, "");
  if (others.trim()) runProgram(repo.root, ["git", "update-ref", "--stdin"], { input: `${others.trim()}\n` });
  // Git rereads, at every status, each file written in the same second as the index.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1_100);
  repo.git("update-index", "-q", "--really-refresh", "--force-write-index");
}

function generatedText(index: number, revision: number, functions: number) {
  const changed = revision % (functions + 1);
  const parts = Array.from(
    { length: functions },
    (_, part) =>
      `\nexport function step${index}_${part}(input: number) {\n  const scaled = input * ${index};\n` +
      `  if (scaled < 0) throw new Error("Below zero");\n  return scaled + ${part + 1 === changed ? revision : 0};\n}\n`,
  );
  return `export const value${index} = ${changed === 0 ? revision : 0};\n${parts.join("")}`;
}

function history(files: number, commits: number, functions: number) {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const change = (index: number, revision: number) =>
    `M 100644 inline ${generatedPath(index)}\n${data(generatedText(index, revision, functions))}`;
  return Array.from({ length: commits }, (_, revision) => {
    const changed =
      revision === 0
        ? Array.from({ length: files }, (_, index) => index)
        : Array.from({ length: FILES_PER_COMMIT }, (_, step) => ((revision * FILES_PER_COMMIT + step) * 7919) % files);
    return [
      `commit refs/heads/main\ncommitter Test <test@example.invalid> ${FIRST_COMMIT_TIME + revision * 3600} +0000\n`,
      data(`Change ${revision}`),
      changed.map((index) => change(index, revision)).join(""),
    ].join("");
  }).join("");
}
