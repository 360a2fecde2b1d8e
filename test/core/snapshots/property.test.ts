import fc from "fast-check";
import { expect, test } from "vitest";
import { TestRepo } from "../../support/repo";
import { apply, edits } from "./random-edits";
import { filesOf, pause, restore, save, stateOf, undo } from "./support";

const options = {
  seed: Number(process.env.SEED ?? 20260513),
  numRuns: Number(process.env.RUNS ?? 20),
  endOnFailure: true,
};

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
