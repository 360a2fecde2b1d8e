import { chmodSync, lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TestRepo } from "../../support/repo";
import { filesOf, lines, pause, restore, save, stateOf, undo } from "./support";

// Few names, so that files, folders and links keep taking each other's place.
const path = fc
  .array(fc.constantFrom("a", "b c", "-é\n*"), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join("/"));
const content = fc.oneof(
  fc.uint8Array({ maxLength: 12 }).map((bytes) => Buffer.from(bytes)),
  fc
    .tuple(fc.integer({ min: 1, max: 9 }), fc.constantFrom("\n", "\r\n"))
    .map(([line, end]) => lines(9, { [line]: "edited" }, end)),
);
const edit = fc.record({
  kind: fc.constantFrom("write", "write", "write", "executable", "link", "delete"),
  path,
  content,
  index: fc.constantFrom("leave", "leave", "add", "intend", "uncache"),
});
const edits = fc.array(edit, { maxLength: 7, size: "max" });
const options = {
  seed: Number(process.env.SEED ?? 20260513),
  numRuns: Number(process.env.RUNS ?? 20),
  endOnFailure: true,
};

function apply(repo: TestRepo, changes) {
  for (const { kind, path, content, index } of changes) {
    const location = repo.path(path);
    path.split("/").reduce((folder, name) => {
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(folder);
      return `${folder}/${name}`;
    }, repo.root);
    rmSync(location, { recursive: true, force: true });
    if (kind !== "delete") mkdirSync(dirname(location), { recursive: true });
    if (kind === "link") symlinkSync("../a", location);
    else if (kind !== "delete") writeFileSync(location, content);
    if (kind === "executable") chmodSync(location, 0o755);
    const git = (...args: string[]) => repo.gitWith({ GIT_LITERAL_PATHSPECS: "1" }, ...args, "--", path);
    if (index === "uncache" || (index === "add" && kind === "delete"))
      git("rm", "-rqf", "--cached", "--ignore-unmatch");
    else if (index !== "leave" && kind !== "delete") git("add", ...(index === "intend" ? ["-N"] : []));
  }
  return repo;
}

function start(committed, uncommitted) {
  const repo = apply(TestRepo.create(), committed);
  repo.commit("start");
  return apply(repo, uncommitted);
}

async function expectUndoable(repo: TestRepo, change, check) {
  const before = stateOf(repo);
  const { steps, conflicts } = await change();
  check(conflicts);
  if (steps.length > 0) await undo(repo);
  expect(stateOf(repo)).toEqual(before);
}

test("save, change anything: restore gives the saved bytes, and undo the bytes before", () =>
  fc.assert(
    fc.asyncProperty(edits, edits, edits, async (committed, uncommitted, later) => {
      const repo = start(committed, uncommitted);
      const checkpoint = await save(repo);
      const saved = stateOf(repo);
      apply(repo, later);
      await expectUndoable(
        repo,
        () => restore(repo, checkpoint),
        () => expect(stateOf(repo)).toEqual(saved),
      );
    }),
    options,
  ));

test("whatever was committed since, exact gives the saved files, and every way can be undone", () =>
  fc.assert(
    fc.asyncProperty(edits, edits, edits, edits, async (committed, uncommitted, landed, later) => {
      const repo = start(committed, uncommitted);
      const checkpoint = await save(repo);
      const saved = filesOf(repo);
      const head = apply(repo, landed).commit("later");
      apply(repo, later);
      await expectUndoable(
        repo,
        () => restore(repo, checkpoint, "exact"),
        () => expect(filesOf(repo)).toEqual(saved),
      );
      for (const mode of ["replace", "keep-edits"]) {
        await expectUndoable(
          repo,
          () => restore(repo, checkpoint, mode),
          () => expect(repo.head()).toBe(head),
        );
      }
    }),
    { ...options, numRuns: options.numRuns / 2 },
  ));

test("pause leaves a clean tree, and keeping edits brings everything back", () =>
  fc.assert(
    fc.asyncProperty(edits, edits, async (committed, uncommitted) => {
      const repo = start(committed, uncommitted);
      const before = stateOf(repo);
      const { checkpoint } = await pause(repo);
      expect(repo.git("status", "--short")).toBe("");
      await restore(repo, checkpoint, "keep-edits");
      expect(stateOf(repo)).toEqual(before);
    }),
    { ...options, numRuns: options.numRuns / 2 },
  ));
