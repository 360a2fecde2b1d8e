import fc from "fast-check";
import { expect, test } from "vitest";
import { TestRepo } from "../../support/repo";
import { filesOf } from "../snapshots/support";
import { Session, takeBack } from "./support";

const FILES = ["a.txt", "src/b c.txt"];
const LINES = 8;

// No line is touched twice, but neighbouring lines are.
const edit = fc.record({
  file: fc.constantFrom(...FILES),
  line: fc.nat(LINES - 1),
  kind: fc.constantFrom("rewrite", "rewrite", "add", "remove", "create"),
});
const step = fc.record({
  by: fc.constantFrom("s1", "s1", "s2", "user"),
  commits: fc.constantFrom(false, false, false, true),
  /** Its place in the order of take-backs. Null stays. */
  rank: fc.option(fc.nat(99), { freq: 3 }),
});
const history = fc.record({
  steps: fc.array(step, { minLength: 3, maxLength: 6 }),
  edits: fc
    .uniqueArray(edit, { minLength: 6, maxLength: 12, selector: ({ file, line }) => `${file} ${line}` })
    .map(withRoomForRemovals),
});

/** Only its neighbours say where a removed line belongs, so those stay as they are. */
function withRoomForRemovals(edits) {
  const hasNeighbour = ({ file, line }) => edits.some((each) => each.file === file && Math.abs(each.line - line) === 1);
  return edits.map((each) => (each.kind === "remove" && hasNeighbour(each) ? { ...each, kind: "rewrite" } : each));
}

/** The files with just these edits, worked out with no merge. */
function render(edits) {
  const files = FILES.map((path) => {
    const lines = Array.from({ length: LINES }, (_, line) => {
      const kind = edits.find((each) => each.file === path && each.line === line)?.kind;
      const changed = { rewrite: `new ${line}\n`, add: `old ${line}\nadded ${line}\n`, remove: "" };
      return changed[kind] ?? `old ${line}\n`;
    });
    return [path, lines.join("")];
  });
  const created = edits.filter(({ kind }) => kind === "create").map(({ file, line }) => [`${file}.${line}`, "new\n"]);
  return Object.fromEntries([...files, ...created]);
}

test("any set of take-backs, in any order, leaves exactly the other turns and the user's edits", async () => {
  const property = fc.asyncProperty(history, async ({ steps, edits }) => {
    const repo = TestRepo.create(render([]));
    const stepOf = (index: number) => index % steps.length;
    const turns: { id: string; rank: number; index: number }[] = [];
    for (const [index, { by, commits, rank }] of steps.entries()) {
      const work = () => {
        repo.write(render(edits.filter((_, each) => stepOf(each) <= index)));
        if (commits) repo.commit(`step ${index}`);
      };
      if (by === "user") work();
      else {
        const id = await new Session(repo, by).turn(`Step ${index}`, work);
        if (rank !== null) turns.push({ id, rank, index });
      }
    }
    const head = repo.head();
    const gone = new Set<number>();
    for (const { id, index } of turns.sort((a, b) => a.rank - b.rank)) {
      expect((await takeBack(repo, id)).conflicts).toEqual([]);
      gone.add(index);
      expect(filesOf(repo)).toEqual(render(edits.filter((_, each) => !gone.has(stepOf(each)))));
    }
    expect(repo.head()).toBe(head);
  });
  const { SEED = 20261227, RUNS = 12 } = process.env;
  await fc.assert(property, { seed: Number(SEED), numRuns: Number(RUNS), endOnFailure: true });
});
