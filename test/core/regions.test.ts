import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { planResume } from "../../src/core/actions/resume";
import { saveCheckpoint } from "../../src/core/actions/save/save";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { NO_EDITORS } from "../../src/core/editors/grid";
import { judgeCheckpoints } from "../../src/core/freshness/check";
import { Source } from "../../src/core/freshness/code/source";
import { openProject } from "../../src/core/project/project";
import type { TestRepo } from "../support/repo";
import { CARRIER_FOR, inCarrierFor, inDescribe, inPrefixOf, ROUTER, withRouter } from "../support/router";

const PATH = "src/router.ts";
const at = (line: number | null, lastLine?: number) => ({ path: PATH, line, lastLine });
const commit = (repo: TestRepo, text: string) => repo.commit("change", { [PATH]: text });
const editors = (tab: object, unsaved?: string) => ({
  state: { ...NO_EDITORS, groups: [{ tabs: [{ path: PATH, ...tab }], activeTab: 0 }] },
  unsaved: unsaved ? [{ path: PATH, name: "router.ts", language: "typescript", text: unsaved }] : [],
  errors: [],
});

async function save(repo: TestRepo, request = {}) {
  await saveCheckpoint(await openProject(repo.root), request);
  return repo;
}

async function judgeAll(repo: TestRepo) {
  const project = await openProject(repo.root);
  return judgeCheckpoints(project, listCheckpoints(project));
}

async function judged(repo: TestRepo) {
  const [{ freshness }] = await judgeAll(repo);
  return { ...freshness, said: `${freshness.verdict}: ${freshness.reasons[0]?.message}` };
}

describe("the regions in play", () => {
  test("a commit elsewhere in the file is drifted, and one to the region is stale", async () => {
    const repo = await save(withRouter(), { files: [at(10)] });
    commit(repo, inPrefixOf());
    expect(await judged(repo)).toMatchObject({
      said: "drifted: src/router.ts changed elsewhere; carrierFor is as you left it.",
      files: [{ change: "modified", regions: [{ name: "carrierFor", line: 10, change: "unchanged" }] }],
      touching: [],
    });
    commit(repo, inCarrierFor());
    expect((await judged(repo)).said).toBe("stale: In src/router.ts, carrierFor changed.");
    commit(repo, ROUTER.replace(CARRIER_FOR, ""));
    expect((await judged(repo)).said).toBe("stale: In src/router.ts, carrierFor was deleted.");
  });

  test.each([
    ["a second line", { files: [at(10), at(15)] }, "stale"],
    ["a range's end", { files: [at(10, 15)] }, "stale"],
    ["a line in the words", { words: { next: [`See ${PATH}:10 and ${PATH}:15`] } }, "stale"],
    ["a file with no line", { files: [at(null)] }, "stale"],
    ["a line in no region", { files: [at(7)] }, "stale"],
    ["a view that shows it", { editors: editors({ topLine: 8, bottomLine: 14 }) }, "stale"],
    ["a view that does not", { editors: editors({ topLine: 0, bottomLine: 11 }) }, "drifted"],
  ])("a change to the last function, with %s", async (_, request, verdict) => {
    const repo = await save(withRouter(), request);
    commit(repo, inDescribe());
    expect((await judged(repo)).verdict).toBe(verdict);
  });

  test("another tool's note is judged by each line that it names", async () => {
    const repo = withRouter();
    repo.write({ ".git/info/exclude": "HANDOFF.md" });
    repo.write({ "HANDOFF.md": `# Handoff\n\nCommit: ${repo.head()}\n\n## Next step\nMend ${PATH}:4, ${PATH}:15.\n` });
    commit(repo, inCarrierFor());
    expect((await judged(repo)).verdict).toBe("drifted");
    commit(repo, inDescribe());
    expect((await judged(repo)).said).toBe("stale: In src/router.ts, describe changed.");
  });

  test("the setting keeps the rule by files", async () => {
    const repo = await save(withRouter(), { files: [at(10)] });
    commit(repo.write({ ".agents/checkpoints.json": '{ "staleness": "files" }' }), inPrefixOf());
    expect(await judged(repo)).toMatchObject({ verdict: "stale", files: [{ regions: [] }] });
  });

  test("without the old text, the file is judged whole", async () => {
    const repo = await save(withRouter(), { files: [at(10)] });
    const blob = repo.git("rev-parse", `HEAD:${PATH}`);
    commit(repo, inPrefixOf());
    rmSync(repo.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`), { force: true });
    expect(await judged(repo)).toMatchObject({ verdict: "stale", files: [{ regions: [] }] });
  });

  test("a stub at the old name does not hold Resume back", async () => {
    const repo = await save(withRouter(), { editors: editors({}) });
    repo.commit("move", { [PATH]: 'export * from "./routes";\n', "src/routes.ts": ROUTER });
    const plan = await planResume(await openProject(repo.root), (await judgeAll(repo))[0]);
    expect(plan.editors.groups[0].tabs).toMatchObject([{ path: "src/routes.ts" }]);
  });
});

describe("saved edits", () => {
  const pullBeneath = (repo: TestRepo, text: string) => repo.git("stash") + commit(repo, text);

  test.each(["\n", "\r\n"])("that merge with a pull are drifted, with %j line ends", async (end) => {
    const repo = withRouter();
    repo.git("config", "core.autocrlf", String(end !== "\n"));
    await save(repo.write({ [PATH]: inCarrierFor().replaceAll("\n", end) }));
    pullBeneath(repo, inPrefixOf());
    expect(await judged(repo)).toMatchObject({ verdict: "stale", files: [{ change: "work-missing" }] });
    repo.git("stash", "pop");
    expect((await judged(repo)).said).toMatch(/^drifted: .*carrierFor is as you left it/);
  });

  test("that would no longer merge are stale, even between regions", async () => {
    const repo = withRouter().write({ [PATH]: ROUTER.replace("export function carrierFor", "// Mine\n$&") });
    await save(repo, { files: [at(4)] });
    pullBeneath(repo, ROUTER.replace("export function carrierFor", "// Theirs\n$&"));
    expect((await judged(repo)).said).toMatch(/^stale: .*no longer merge/);
  });

  test("that remove a function are stale once a commit has renamed it", async () => {
    const repo = await save(withRouter().write({ [PATH]: ROUTER.replace(CARRIER_FOR, "") }));
    pullBeneath(repo, ROUTER.replace("function carrierFor", "function findCarrier"));
    expect((await judged(repo)).verdict).toBe("stale");
  });

  test("a merge that stops at a conflict is stale", async () => {
    const repo = withRouter();
    commit(repo.addWorktree("theirs"), inCarrierFor(ROUTER, "post"));
    commit(repo, inCarrierFor());
    await save(repo, { files: [at(null)] });
    expect(() => repo.git("merge", "theirs")).toThrow();
    expect((await judged(repo)).said).toBe("stale: Incoming changes conflict in src/router.ts.");
  });

  test("unsaved text that is then committed is drifted", async () => {
    const repo = await save(withRouter(), { editors: editors({}, inCarrierFor()) });
    commit(repo, inCarrierFor());
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", files: [{ change: "unchanged" }] });
  });

  test("a pause makes no checkpoint of its task stale, but a commit to its region does", async () => {
    const repo = await save(withRouter().write({ [PATH]: inCarrierFor() }));
    await save(repo, { paused: true });
    const verdicts = async () => (await judgeAll(repo)).map(({ freshness }) => freshness.verdict);
    repo.git("checkout", PATH);
    expect(await verdicts()).toEqual(["drifted", "drifted"]);
    commit(repo, inPrefixOf());
    expect(await verdicts()).toEqual(["drifted", "drifted"]);
    commit(repo, inCarrierFor(ROUTER, "post"));
    expect(await verdicts()).toEqual(["stale", "stale"]);
  });
});

test.each([
  ["a squash", (repo: TestRepo) => repo.git("merge", "--squash", "topic") + repo.commit("squashed"), "main"],
  ["a rebase", (repo: TestRepo) => repo.git("cherry-pick", "topic~", "topic"), "main"],
  ["only one of its commits", (repo: TestRepo) => repo.git("cherry-pick", "topic~"), null],
])("a branch after %s", async (_, land, landedIn) => {
  const repo = withRouter();
  repo.git("switch", "-qc", "topic");
  commit(repo, inCarrierFor());
  commit(repo, inDescribe(inCarrierFor()));
  await save(repo, { files: [at(10)] });
  repo.git("switch", "-q", "main");
  commit(repo, inPrefixOf());
  land(repo);
  expect(await judged(repo)).toMatchObject({ verdict: landedIn ? "drifted" : "elsewhere", landedIn });
});

test.each([
  [
    "a.py",
    'class A:\n    @cached\n    def f(self):\n        return """\nx\n"""\n\ndef g():\n    pass',
    "A 1-1, f 2-6, g 8-9",
  ],
  ["a.go", "func (r *R) F() {\n\ts := `\nx\n`\n}\n\n// G\nfunc G() {}", "F 1-5, G 8-8"],
  ["a.rs", "impl<'a> A<'a> {\n    #[inline]\n    fn f(&'a self) {\n    }\n}", "impl<'a> A<'a> 1-1, f 2-4"],
  ["A.java", "class A {\n  @Override\n  public void f()\n      throws E {\n  }\n}", "A 1-1, f 2-5"],
  ["a.c", "static int\nf(void)\n{\n#ifdef X\nout:\n#endif\n}\nint g(void) {}", "f 1-7, g 8-8"],
  ["a.js", 'describe("A", () => {\n  it("works", () => {\n    x(/`/);\n  });\n});', "A 1-1, works 2-4"],
  ["a.md", "# One\n\n```\n# no\n```\n\n## Two\ntext", "One 1-5, Two 7-8"],
  ["open.ts", "function f() {}\n/* never closed", undefined],
  ["a.rb", "def f\nend", undefined],
])("%s is split by its indentation, or not at all", (path, text, expected) => {
  const parts = new Source(path, text).regions?.filter(({ kind }) => kind !== "container");
  expect(parts?.map(({ name, start, end }) => `${name} ${start + 1}-${end}`).join(", ")).toBe(expected);
});

test.each([
  ["a.js", 'function a() {\n  one("}");\nlog(1);\nlog(2);\n  two();\n}\nfunction b() {}\n', ["a 0-6", "b 6-7"]],
  ["a.py", 'def a():\n    s = f(\n"(",\nx)\n    return s\nb = 1\n', ["a 0-5", "b 5-6"]],
  ["a.py", "a = [\n1,\n2]\nb = 1\n", ["a 0-3", "b 3-4"]],
  ["a.js", "define(function () {\nfunction a() {\n  one();\n}\nvar b;\n", ["define 0-1", "a 1-4", "b 4-5"]],
])("in %s, a line at the margin ends no region whose brackets are open, unless it is a wrapper", (path, text, all) => {
  expect(new Source(path, text).regions.map(({ name, start, end }) => `${name} ${start}-${end}`)).toEqual(all);
});
