import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { groupByBranch, groupByTask, groupWork } from "../../../src/vscode/tree/groups";

const checkpoint = (id, { branch = null, continues, ...rest } = {}) => ({
  id,
  branch,
  path: `${id}.md`,
  absolutePath: `/${id}.md`,
  note: { state: { continues } },
  ...rest,
});
const ids = (checkpoints) => checkpoints.map(({ id }) => id).join("");
const tasks = (...all) => groupByTask(all).map(({ head, earlier }) => ids([head, ...earlier]));

describe("the tree's groups", () => {
  it("put the current branch first, with the notes that name none and an inherited latest", () => {
    const latest = checkpoint("c", { branch: "source" });
    const checkpoints = [
      checkpoint("a", { branch: "other" }),
      checkpoint("x", { branch: "main", automatic: true }),
      latest,
      checkpoint("d"),
      checkpoint("e", { branch: "source" }),
    ];
    const groups = groupByBranch({ status: { branch: "main" }, checkpoints, latest });
    expect(groups.map((group) => `${group.branch}:${ids(group.checkpoints)}`)).toEqual([
      "main:xcd",
      "other:a",
      "source:e",
    ]);
  });

  it("fold a task under its newest checkpoint", () => {
    const all = [
      checkpoint("d", { continues: "b" }),
      checkpoint("c"),
      checkpoint("b", { continues: "a" }),
      checkpoint("a"),
    ];
    expect(tasks(...all)).toEqual(["dba", "c"]);
  });

  it("put an automatic save in the task whose words it carries, and keep the others apart", () => {
    const automatic = (id, savedAt, from) =>
      checkpoint(id, { automatic: true, savedAt, note: { state: { automatic: { carried: from && { from } } } } });
    const { tasks, loose } = groupWork([
      automatic("z", 5, "b"),
      checkpoint("b", { continues: "a", savedAt: 4 }),
      automatic("y", 3, "a"),
      automatic("x", 2, "deleted"),
      checkpoint("a", { savedAt: 1 }),
      automatic("w", 0),
    ]);
    expect([tasks.map(({ head, earlier }) => ids([head, ...earlier])), ids(loose)]).toEqual([["bzya"], "xw"]);
  });

  it.each(["pinned", "paused"])("keep a %s checkpoint in sight", (mark) => {
    expect(tasks(checkpoint("b", { continues: "a" }), checkpoint("a", { [mark]: true }))).toEqual(["b", "a"]);
  });

  it("show every checkpoint once, whatever the notes claim to continue", () => {
    const names = [..."abcdef"];
    const claims = fc.array(fc.constantFrom(...names, "gone", undefined), { minLength: 6, maxLength: 6 });
    const property = fc.property(claims, (continued) => {
      const shown = tasks(...names.map((id, index) => checkpoint(id, { continues: continued[index] })));
      expect([...shown.join("")].sort()).toEqual(names);
    });
    fc.assert(property, { seed: 1 });
  });
});
