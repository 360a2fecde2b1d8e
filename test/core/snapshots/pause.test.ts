import { expect, test } from "vitest";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { openProject } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";
import { filesOf, lines, pause, refsOf, restore, SETTINGS, save, stateOf, undo } from "./support";

async function pausedFlags(repo: TestRepo) {
  return listCheckpoints(await openProject(repo.root)).map(({ paused }) => paused);
}

test("clears exactly what the snapshot holds, even with snapshots turned off", async () => {
  const committed = {
    a: "0",
    b: "0",
    ".gitignore": "build/\n",
    [SETTINGS]: '{ "snapshots": false, "maxFileMegabytes": 0.001 }',
  };
  const staying = { ".env": "hush", "build/out": "x", large: "x".repeat(2000), "HANDOFF.md": "# Next\n" };
  const repo = TestRepo.create(committed).write({ a: "1", b: null, "new/file": "1", ...staying });
  repo.git("add", "a");
  const { checkpoint } = await pause(repo);
  expect([filesOf(repo), repo.exists("new"), repo.git("diff", "--cached")]).toEqual([
    { ...committed, ...staying },
    false,
    "",
  ]);
  expect(checkpoint.paused).toBe(true);
});

test("a file that changes after the save is not cleared", async () => {
  const repo = TestRepo.create({ a: "0", b: "0" }).write({ a: "1", b: "1" });
  const onProgress = (step: string) =>
    step.startsWith("Verifying") && repo.write({ a: "typed since", c: "typed since" });
  const { plan } = await pause(repo, {}, { onProgress });
  expect(filesOf(repo)).toEqual({ a: "typed since", b: "0", c: "typed since" });
  expect(plan.remarks).toEqual(["Left alone as changed after the save: a."]);
});

test("the work comes back beside later commits and edits, and the pause ends", async () => {
  const repo = TestRepo.create({ a: lines(9), b: "0" }).write({ a: lines(9, { 1: "paused" }), c: "paused" });
  const { checkpoint } = await pause(repo);
  repo.commit("hotfix", { a: lines(9, { 5: "hotfix" }) });
  repo.write({ a: lines(9, { 5: "hotfix", 9: "later" }), b: "later" });
  await restore(repo, checkpoint, "keep-edits", ["c"]);
  expect(await pausedFlags(repo)).toEqual([true]);
  await restore(repo, checkpoint, "keep-edits");
  expect(filesOf(repo)).toEqual({ a: lines(9, { 1: "paused", 5: "hotfix", 9: "later" }), b: "later", c: "paused" });
  expect(await pausedFlags(repo)).toEqual([false]);
});

test("a pause that comes back with conflicts is over, and undo pauses it again", async () => {
  const repo = TestRepo.create({ a: "0\n" }).write({ a: "paused\n" });
  const { checkpoint } = await pause(repo);
  repo.commit("hotfix", { a: "hotfix\n" });
  expect((await restore(repo, checkpoint, "keep-edits")).conflicts).toEqual([{ path: "a", kind: "marked" }]);
  expect(await pausedFlags(repo)).toEqual([false]);
  await undo(repo);
  expect([repo.read("a"), await pausedFlags(repo)]).toEqual(["hotfix\n", [true]]);
});

test.each(["Saving", "Verifying", "Checking", "Preparing", "Taking"])(
  "a pause cancelled at %s leaves no checkpoint, and the note that it would replace",
  async (step) => {
    const repo = TestRepo.create({ a: "0" }).write({ a: "1" });
    const request = { title: "Routing", format: "private", words: { next: ["Try staging"] } };
    const note = (await save(repo, request)).path;
    const everything = () => [stateOf(repo), repo.read(note), refsOf(repo)];
    const [before, cancel] = [everything(), new AbortController()];
    const onProgress = (message: string) => message.startsWith(step) && cancel.abort();
    await expect(pause(repo, request, { signal: cancel.signal, onProgress })).rejects.toMatchObject({
      code: "cancelled",
    });
    expect(everything()).toEqual(before);
  },
);

test("the settings stay, so that the paused checkpoint can still be found", async () => {
  const settings = '{ "folder": "notes/checkpoints" }';
  const repo = TestRepo.create({ a: "0" }).write({ a: "1", [SETTINGS]: settings });
  const { plan } = await pause(repo);
  expect([repo.read("a"), repo.read(SETTINGS), await pausedFlags(repo)]).toEqual(["0", settings, [true]]);
  expect(plan.remarks).toEqual([expect.stringContaining(SETTINGS)]);
});

test.each([
  ["new", {}],
  ["edited", { "src/.gitattributes": "*.md text\n" }],
])("clears to HEAD's own line ends when the attributes, %s, go too", async (_, attributes) => {
  const repo = TestRepo.create({ "src/a": lines(2), ...attributes });
  const before = stateOf(repo);
  await pause(repo.write({ "src/.gitattributes": "* text eol=crlf\n", "src/a": lines(3) }));
  expect(stateOf(repo)).toEqual(before);
});

test("the pause does not end while an ignored file stands in the place of paused work", async () => {
  const repo = TestRepo.create({ a: "0" }).write({ out: "paused" });
  const { checkpoint } = await pause(repo);
  repo.write({ ".gitignore": "out\n", out: "built" });
  expect((await restore(repo, checkpoint, "keep-edits")).conflicts).toEqual([{ path: "out", kind: "blocked" }]);
  expect([repo.read("out"), await pausedFlags(repo)]).toEqual(["built", [true]]);
});

test("a filter that is a script of the project still runs while the attributes are edited", async () => {
  const repo = TestRepo.create({ "tabs.sh": "$1 -t 2\n", ".gitattributes": "a filter=tabs\n" });
  repo.git("config", "filter.tabs.clean", "sh tabs.sh expand");
  repo.git("config", "filter.tabs.smudge", "sh tabs.sh unexpand");
  repo.commit("filtered", { a: "\tplain\n" });
  await pause(repo.write({ ".gitattributes": "a filter=tabs\n*.md text\n", a: "edited" }));
  expect(repo.read("a")).toBe("\tplain\n");
});
