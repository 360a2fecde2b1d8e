import { expect, test } from "vitest";
import { closeItem, saveCheckpoint, setBlocker, updateCheckpoint } from "../../../src/core/actions/save";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { blockedOn, openItemsIn } from "../../../src/core/checkpoints/items";
import { taskOf } from "../../../src/core/checkpoints/task";
import { judgeOne } from "../../../src/core/freshness/check";
import { openProject } from "../../../src/core/project/project";
import { NOTE_FORMATS } from "../../../src/core/project/settings";
import { TestRepo } from "../../support/repo";

const CODE = "function total() {\n  return 1;\n}\n\nfunction discount() {\n  return 2;\n}\n";
const WORDS = {
  next: ["Write the test", "Clamp it in `cart.js:6`"],
  open: ["Is zero allowed?"],
  notVerified: ["Safari", "Firefox"],
  decisions: ["Cents only"],
};

async function start(request = {}) {
  const repo = TestRepo.create({ "cart.js": CODE, "other.js": CODE });
  const project = await openProject(repo.root);
  await saveCheckpoint(project, { title: "Cart", words: WORDS, ...request });
  const latest = () => listCheckpoints(project)[0];
  const update = async (changes) =>
    (await updateCheckpoint(project, await judgeOne(project, latest()), changes)).checkpoint;
  const open = () => openItemsIn(taskOf(listCheckpoints(project), latest())).map(({ text }) => text);
  return { repo, project, latest, update, open };
}

test.each(NOTE_FORMATS)("in the %s format items close, and the next step's line follows its code", async (format) => {
  const { repo, update, open } = await start({ format });
  repo.commit("above", { "cart.js": `// one\n// two\n\n${CODE}` });
  const { note } = await update({ done: ["the TEST", "zero"], words: { verified: ["Safari"] }, blocked: "Review" });
  expect(open()).toEqual(["Review", "Clamp it in `cart.js:9`", "Firefox"]);
  expect(note.words.verified).toEqual(["Safari"]);
  expect(note.body).toMatch(/Earlier next step, done: Write the test/);
  expect(note.body).not.toContain("cart.js:6");
});

test("a part that fits no item, or several, changes nothing", async () => {
  const { repo, latest, update } = await start();
  const before = repo.read(latest().path);
  await expect(update({ done: ["Chrome"] })).rejects.toMatchObject({ code: "not-found" });
  await expect(update({ done: ["f"] })).rejects.toMatchObject({ code: "ambiguous" });
  expect(repo.read(latest().path)).toBe(before);
});

test("an empty list changes nothing unless it is named as replaced", async () => {
  const { update } = await start();
  expect((await update({ words: { open: [] } })).note.words.open).toEqual(WORDS.open);
  const { note } = await update({ words: { decisions: ["Floats"] }, replace: ["open", "decisions"] });
  expect(note.words).toMatchObject({ open: [], decisions: ["Floats"] });
});

test("a task's items close from a quick save, as they are shown, and do not come back", async () => {
  const { repo, project, latest, open } = await start();
  repo.commit("above", { "cart.js": `// one\n\n${CODE}` });
  await saveCheckpoint(project);
  await closeItem(project, latest(), { kind: "next", text: "Write the test" });
  expect(open()[0]).toBe("Clamp it in `cart.js:8`");
  await closeItem(project, latest(), { kind: "next", text: "Clamp it in `cart.js:11`" });
  await saveCheckpoint(project);
  expect(open()).toEqual(["Is zero allowed?", "Safari", "Firefox"]);
});

test("a list that is given anew is not filled again from earlier in the task", async () => {
  const { project, update } = await start();
  await saveCheckpoint(project);
  await update({ words: { decisions: ["Floats"] }, replace: ["decisions"] });
  expect((await saveCheckpoint(project, { paused: true })).checkpoint.note.words.decisions).toEqual(["Floats"]);
});

test("a claim that is doubted again is no longer verified", async () => {
  const { update } = await start({ words: { verified: ["Safari"] } });
  await update({});
  expect((await update({ words: { notVerified: ["Safari"] } })).note.words).toMatchObject({
    verified: [],
    notVerified: ["Safari"],
  });
});

test("what the work waits for lasts until it is cleared", async () => {
  const { project, latest } = await start({ blocked: "Review" });
  await saveCheckpoint(project);
  expect(blockedOn(latest())).toBe("Review");
  await setBlocker(project, latest(), "");
  expect(blockedOn(latest())).toBeNull();
});

test("a pause under any title has the task's words and files", async () => {
  const { repo, project } = await start({ files: [{ path: "other.js", line: null }] });
  await saveCheckpoint(project);
  repo.write({ "cart.js": `// one\n\n${CODE}` });
  const { checkpoint } = await saveCheckpoint(project, { title: "For a hotfix", paused: true });
  expect(checkpoint.note.words).toMatchObject({ ...WORDS, next: ["Write the test", "Clamp it in `cart.js:8`"] });
  expect(checkpoint.basis.files.map(({ path }) => path).sort()).toEqual(["cart.js", "other.js"]);
});

test.each(["agent-handoff", "memory"] as const)("a %s scaffold is what was typed into it", async (format) => {
  const { repo, project, latest } = await start({ format, words: { ...WORDS, goal: "Coupons" } });
  const { path } = (await saveCheckpoint(project, { scaffold: true, format })).checkpoint;
  expect(taskOf(listCheckpoints(project), latest())).toHaveLength(2);
  const typed = repo.read(path).replace(/^(# |- Title: )Cart$/m, "$1Search");
  repo.write({ [path]: typed.replace(/TODO: the first.*/, "Rank in other.js") });
  repo.commit("theirs", { "other.js": "rewritten\n" });
  const judged = await judgeOne(project, latest());
  expect([judged.title, judged.note.words.goal, judged.freshness.verdict]).toEqual(["Search", null, "stale"]);
  expect(taskOf(listCheckpoints(project), latest())).toHaveLength(1);
});
