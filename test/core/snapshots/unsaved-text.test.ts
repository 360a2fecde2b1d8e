import { afterEach, expect, test } from "vitest";
import { planChange } from "../../../src/core/actions/restore/change";
import { applyChange, restoreCheckpoint } from "../../../src/core/actions/restore/run";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { useOwnWindow } from "../../../src/core/editors/window-editors";
import { openProject } from "../../../src/core/project/project";
import { raw } from "../../../src/core/snapshots/content";
import { Editors } from "../../support/editors";
import { TestRepo } from "../../support/repo";
import { allObjects, filesOf, gitWithInput, lines, pause, refsOf, restore, save, undo } from "./support";

let window: { dispose: () => void } | undefined;
afterEach(() => window?.dispose());

function open(files: Record<string, string | Buffer> = { a: lines(9) }) {
  const repo = TestRepo.create(files);
  const editors = new Editors(repo);
  window = useOwnWindow(editors);
  const seen = async () => ({ editors: await editors.capture() });
  return { repo, editors, seen };
}

test("paused text comes back merged with a hotfix, and never reaches the disk", async () => {
  const { repo, editors, seen } = open();
  editors.type({ a: lines(9, { 1: "typed" }) }, "scratch");
  const { checkpoint } = await pause(repo, await seen());
  expect(editors.texts()).toEqual({});
  repo.commit("hotfix", { a: lines(9, { 9: "hotfix" }) });
  await restore(repo, checkpoint, "keep-edits");
  expect(editors.texts()).toEqual({ a: lines(9, { 1: "typed", 9: "hotfix" }), untitled: ["scratch"] });
  expect(repo.read("a")).toBe(lines(9, { 9: "hotfix" }));
});

test("text that clashes with a hotfix gets conflict markers, and the pause ends", async () => {
  const { repo, editors, seen } = open();
  editors.type({ a: lines(9, { 1: "typed" }) });
  const { checkpoint } = await pause(repo, await seen());
  repo.commit("hotfix", { a: lines(9, { 1: "hotfix" }) });
  expect((await restore(repo, checkpoint, "keep-edits")).conflicts).toEqual([{ path: "a", kind: "marked" }]);
  expect(editors.typed.get("a")).toMatch(/^<{7} now\nhotfix\n={7}\ntyped\n>{7} checkpoint\n/);
  expect(listCheckpoints(await openProject(repo.root))).toMatchObject([{ paused: false }]);
});

test("text follows its file's rename, and is untitled when the file is gone", async () => {
  const { repo, editors, seen } = open({ a: lines(9), b: "b\n" });
  editors.type({ a: lines(9, { 1: "typed" }), b: "typed\n" });
  const { checkpoint } = await pause(repo, await seen());
  repo.commit("move", { a: null, moved: lines(9), b: null });
  expect((await restore(repo, checkpoint, "keep-edits")).conflicts).toEqual([{ path: "b", kind: "deleted-since" }]);
  expect(editors.texts()).toEqual({ moved: lines(9, { 1: "typed" }), untitled: ["typed\n"] });
});

test("a restore of only text is what undo takes back, and again to redo", async () => {
  const { repo, editors, seen } = open({ a: "0\n", b: "0\n" });
  const earlier = await save(repo.write({ b: "1\n" }));
  editors.type({ a: "typed\n" }, "scratch");
  const checkpoint = await save(repo, await seen());
  editors.discardAll();
  await restore(repo.write({ b: "2\n" }), earlier);
  expect((await restore(repo, checkpoint)).steps).toEqual([]);
  await undo(repo);
  expect([editors.texts(), repo.read("b")]).toEqual([{}, "1\n"]);
  await undo(repo);
  expect(editors.texts()).toEqual({ a: "typed\n", untitled: ["scratch"] });
});

test("restored text that was saved meanwhile is undone too, but a commit to its file is not", async () => {
  const { repo, editors, seen } = open({ a: "0\n", b: "0\n" });
  editors.type({ a: "typed\n", b: "typed\n" });
  const checkpoint = await save(repo, await seen());
  editors.discardAll();
  await restore(repo, checkpoint);
  editors.typed.delete("b");
  repo.commit("pulled", { b: "pulled\n" });
  editors.saveAll();
  expect((await undo(repo)).remarks.join()).not.toContain("later edits");
  expect(filesOf(repo)).toEqual({ a: "0\n", b: "pulled\n" });
  await undo(repo);
  expect(repo.read("a")).toBe("typed\n");
});

test("a restore replaces the text typed over its file, or merges it, and undo gives it back", async () => {
  const { repo, editors } = open();
  const checkpoint = await save(repo.write({ a: lines(9, { 1: "saved" }) }));
  repo.git("checkout", ".");
  editors.type({ a: lines(9, { 9: "typed" }) }, "mine");
  const before = editors.texts();
  await restore(repo, checkpoint);
  expect([editors.texts(), repo.read("a")]).toEqual([{ untitled: ["mine"] }, lines(9, { 1: "saved" })]);
  await undo(repo);
  expect([editors.texts(), repo.read("a")]).toEqual([before, lines(9)]);
  await restore(repo, checkpoint, "keep-edits");
  expect(editors.typed.get("a")).toBe(lines(9, { 1: "saved", 9: "typed" }));
});

test("typing after the plan was shown gives a new plan", async () => {
  const { repo, editors } = open();
  const checkpoint = await save(repo.write({ a: "saved\n" }));
  const [project, request] = [await openProject(repo.root), { mode: "replace" } as const];
  const agreed = await restore(repo.write({ a: "later\n" }), checkpoint);
  await undo(repo);
  editors.type({ a: "typed\n" });
  expect((await restoreCheckpoint(project, checkpoint, request, { agreed })).applied).toBe(false);
  expect([editors.texts(), repo.read("a")]).toEqual([{ a: "typed\n" }, "later\n"]);
});

test("a pause leaves the text that it cannot hold, or that was typed after its save", async () => {
  const { repo, editors, seen } = open({ a: "0", b: "0", ".env": "0" });
  editors.type({ a: "typed", b: "typed", ".env": "hush" });
  const onProgress = (step: string) => step.startsWith("Verifying") && editors.type({ b: "typed more" });
  await pause(repo, await seen(), { onProgress });
  expect(editors.texts()).toEqual({ b: "typed more", ".env": "hush" });
  expect(allObjects(repo)).not.toContain("hush");
  await undo(repo);
  expect(editors.texts()).toEqual({ a: "typed", b: "typed more", ".env": "hush" });
});

test("with no window, paused text keeps waiting", async () => {
  const { repo, editors, seen } = open({ a: "0", b: "0" });
  editors.type({ a: "typed" });
  const { checkpoint } = await pause(repo.write({ b: "1" }), await seen());
  window?.dispose();
  await restore(repo, checkpoint, "keep-edits");
  expect(filesOf(repo)).toEqual({ a: "0", b: "1" });
  expect(listCheckpoints(await openProject(repo.root))).toMatchObject([{ paused: true }]);
});

test("any change is made in the file and in its editor, with one safety snapshot", async () => {
  const [then, wanted] = [lines(9, { 1: "agent" }), lines(9)];
  const { repo, editors } = open({ a: then });
  const blob = (text: string) => raw({ mode: "100644", id: gitWithInput(repo, text, "hash-object", "-w", "--stdin") });
  repo.write({ a: lines(9, { 1: "agent", 5: "mine" }) });
  editors.type({ a: lines(9, { 1: "agent", 5: "mine", 9: "typed" }) });
  const project = await openProject(repo.root);
  const change = { cause: "take-back", files: [{ path: "a", base: blob(then), wanted: blob(wanted) }] };
  await applyChange(project, () => planChange(project, change));
  expect(repo.read("a")).toBe(lines(9, { 5: "mine" }));
  expect(editors.texts()).toEqual({ a: lines(9, { 5: "mine", 9: "typed" }) });
  expect(refsOf(repo, "safety")).toHaveLength(1);
});
