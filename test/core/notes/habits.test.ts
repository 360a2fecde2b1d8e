import { readFileSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { hideNote, trackNote, unhideNote } from "../../../src/core/actions/track";
import { survey } from "../../../src/core/checkpoints/survey";
import { KnownPaths, resolveMentions } from "../../../src/core/notes/mentions";
import { openProject } from "../../../src/core/project/project";
import { checkpoint } from "../../support/cli";
import { TestRepo } from "../../support/repo";
import { COMMIT, SHOP_FILES } from "./reading";

const fixture = (name: string) => readFileSync(`test/fixtures/notes/${name}`, "utf8");
const SETTINGS = ".agents/checkpoints.json";
const NOTE = `# Where the cart stands

## Done
- Added coupons to \`src/cart.ts\`; 12 tests pass.

## Current state
Rounding still fails for yen.

## Next steps
1. Round once, at the end.
`;

const notesAt = (paths: string[], text = NOTE) => Object.fromEntries(paths.map((path) => [path, text]));
const listed = async (repo: TestRepo) => (await survey(await openProject(repo.root))).all;
const pathsIn = async (repo: TestRepo) => (await listed(repo)).map(({ path }) => path).sort();

test.each(JSON.parse(fixture("expected-habits.json")))("$sample at $at", async (sample) => {
  const text = fixture(sample.sample).replaceAll("{{SHA}}", COMMIT).replaceAll("{{SHA7}}", COMMIT.slice(0, 7));
  const all = await listed(TestRepo.create({ [sample.at]: text }));
  expect(all.map(({ path }) => path)).toEqual(sample.listed ? [sample.at] : []);
  if (!sample.listed) return;
  const [{ note }] = all;
  expect(note.createdAt?.iso.slice(0, 10) ?? null).toBe(sample.createdDate);
  expect(note.branch).toBe(sample.branch);
  expect(note.commits.map((id) => COMMIT.startsWith(id))).toEqual(sample.baseCommit ? [true] : []);
  if (sample.nextStepContains) expect(note.words.next[0]).toContain(sample.nextStepContains);
  else expect(note.words.next).toEqual([]);

  const { also = {} } = sample;
  const known = new KnownPaths([...SHOP_FILES, "admin/src/orderTable.tsx", "admin/src/main.ts", "admin/package.json"]);
  const files = resolveMentions(note.mentions, known, sample.at);
  for (const file of sample.files) expect(files).toContainEqual(expect.objectContaining(file));
  const fields = { ...note.words, title: note.title, files };
  for (const field of ["files", "next", "state", "title", "verified"])
    for (const words of also[`${field}Lacks`] ?? []) expect(JSON.stringify(fields[field])).not.toContain(words);
  for (const words of also.verifiedHas ?? []) expect(note.words.verified.join()).toContain(words);
  if (also.nextCount) expect(note.words.next).toHaveLength(also.nextCount);
  if (also.localTime) expect(new Date(note.createdAt.instant).toTimeString().slice(0, 5)).toBe(also.localTime);
});

describe("finding", () => {
  test("a note is found by the habit of its name, at any depth", async () => {
    const paths = [
      ...[
        "HANDOVER.md",
        "docs/Hand-Over.markdown",
        "apps/web/src/AGENT_HANDOFF.md",
        ".ai/handoff.txt",
        "whats-next.md",
      ],
      ...["SESSION_NOTES.md", "nextSession.md", "CONTINUE_HERE.md", "progress.md", ".cursor/scratchpad.md"],
      ...[".planning/phases/01-base/.continue-here.md", "docs/handoffs/cart.md", "docs/ÜBERGABE.md", "引き継ぎ.md"],
    ];
    expect(await pathsIn(TestRepo.create(notesAt(paths)))).toEqual(paths.toSorted());
  });

  test("also one that is named after a plan, a system or an API that it reports on", async () => {
    const paths = ["HANDOFF-billing-system.md", "docs/handoffs/payment-plan.md", "AGENT_NOTES.md"];
    const others = ["handoff-system-design.md", "docs/handoffs/guide.md", "docs/handoffs/cart-template.md"];
    expect(await pathsIn(TestRepo.create(notesAt([...paths, ...others])))).toEqual(paths.toSorted());
  });

  test("also one that is untracked, or ignored in a usual place", async () => {
    const paths = [
      "pkg/a/HANDOVER.md",
      "SESSION_STATE.md",
      ".claude/handoffs/latest.md",
      "memory-bank/activeContext.md",
    ];
    const repo = TestRepo.create({ ".gitignore": "SESSION_STATE.md\n.claude/\nmemory-bank/\n" }).write(notesAt(paths));
    expect(await pathsIn(repo)).toEqual(paths.toSorted());
  });

  test("other people's code, test data, rules for agents and indexes are passed over", async () => {
    const repo = TestRepo.create(
      notesAt([
        ...["node_modules/a/HANDOFF.md", "vendor/a/HANDOVER.md", "test/fixtures/handoff.md", "docs/archive/HANDOFF.md"],
        ...[".claude/commands/handoff.md", ".clinerules/handoff.md", "HANDOFF_TEMPLATE.md", "docs/handoffs/README.md"],
        "docs/guide.md",
      ]),
    );
    expect(await pathsIn(repo)).toEqual([]);
  });

  test.each([
    [
      "a command",
      "# Handoff\n\nWrite a handoff document for the next agent.\n\n## Steps\n1. Run `git status`\n2. List the next steps\n",
    ],
    [
      "a form with one example path",
      "# Handoff: [task]\n\nDate: [date]\nBranch: [branch]\n\n## Files\n- `src/example.ts` - [what changed]\n\n## Next steps\n1. [first step]\n",
    ],
  ])("%s is no note, wherever it lies", async (_, text) => {
    expect(await pathsIn(TestRepo.create(notesAt(["HANDOFF.md", "tools/HANDOVER.md"], text)))).toEqual([]);
  });

  test("a newly found note takes the longer id", async () => {
    const repo = TestRepo.create(notesAt(["docs/HANDOFF.md", "admin/HANDOFF.md", "HANDOVER.md"]));
    expect(Object.fromEntries((await listed(repo)).map(({ path, id }) => [path, id]))).toEqual({
      "docs/HANDOFF.md": "HANDOFF",
      "admin/HANDOFF.md": "admin/HANDOFF",
      "HANDOVER.md": "HANDOVER",
    });
  });
});

test("an undated note is as old as the commit that last changed it, until it is edited", async () => {
  const [first, second] = ["2024-03-01T10:00:00Z", "2024-05-01T10:00:00Z"];
  const repo = TestRepo.create();
  repo.commit("Hand over", notesAt(["HANDOFF.md", "api/HANDOVER.md"]), first);
  repo.commit("Hand over again", { "api/HANDOVER.md": `${NOTE}2. Ship.\n` }, second);
  repo.commit("Work", { "a.txt": "" });
  const ages = async () => (await listed(repo)).map(({ path, instant }) => [path, instant]);
  expect(await ages()).toEqual([
    ["api/HANDOVER.md", Date.parse(second)],
    ["HANDOFF.md", Date.parse(first)],
  ]);
  const edited = new Date("2025-01-01T00:00:00Z");
  utimesSync(repo.write({ "HANDOFF.md": `${NOTE}2. Test.\n` }).path("HANDOFF.md"), edited, edited);
  expect((await ages())[0]).toEqual(["HANDOFF.md", edited.getTime()]);
});

test("the notes' ages need no history from before them", async () => {
  const repo = TestRepo.create();
  repo.commit("Start", { "a.txt": "" });
  const old = repo.head();
  for (const step of ["a", "b", "c"]) repo.commit(step, { "a.txt": step });
  const when = "2024-03-01T10:00:00Z";
  repo.commit("Hand over", notesAt(["HANDOFF.md", "docs/ÜBERGABE.md"]), when);
  // A walk that came this far would fail.
  rmSync(repo.path(`.git/objects/${old.slice(0, 2)}/${old.slice(2)}`));
  expect((await listed(repo)).map(({ instant }) => instant)).toEqual([Date.parse(when), Date.parse(when)]);
});

test("a snapshot holds the uncommitted edits of a note, however it came to be listed", () => {
  const paths = ["HANDOFF.md", "api/HANDOVER.md", "claude-progress.txt", "plans/cart.md"];
  const repo = TestRepo.create({ ...notesAt(paths), [SETTINGS]: '{ "extraLocations": ["plans/cart.md"] }' });
  const edited = `${NOTE}2. Only here.\n`;
  repo.write(notesAt([...paths, "NEXT_SESSION.md"], edited));
  expect(checkpoint(repo.root, ["list", "--json"]).json).toHaveLength(5);
  expect(checkpoint(repo.root, ["save", "Cart"]).status).toBe(0);
  repo.write({ "NEXT_SESSION.md": null }).git("checkout", "--", ".");
  expect(checkpoint(repo.root, ["restore", "--yes"])).toMatchObject({ status: 0 });
  for (const path of [...paths, "NEXT_SESSION.md"]) expect([path, repo.read(path)]).toEqual([path, edited]);
});

test.each(["committed", "written"])("a save is newer than an undated note %s earlier in its second", async (how) => {
  const second = Date.UTC(2026, 2, 2, 10);
  const repo = TestRepo.create({ "a.txt": "a\n" }).write({ "HANDOFF.md": NOTE });
  if (how === "committed") repo.commit("Add a note", {}, new Date(second).toISOString());
  else utimesSync(repo.path("HANDOFF.md"), new Date(second + 200), new Date(second + 200));
  const { checkpoint: saved } = await saveCheckpoint(
    await openProject(repo.root, { now: () => new Date(second + 700) }),
  );
  expect((await listed(repo)).map(({ path }) => path)).toEqual([saved.path, "HANDOFF.md"]);
});

describe("correcting a guess", () => {
  test("hiding lasts, reaches the command line, keeps the settings' comments and can be undone", async () => {
    const settings = '{\n  // Ours.\n  "hiddenNotes": [\n    "old.md" // Why.\n  ]\n}\n';
    const repo = TestRepo.create({ ...notesAt(["HANDOFF.md", "progress.md"]), [SETTINGS]: settings });
    const project = await openProject(repo.root);
    for (const note of await listed(repo)) await hideNote(project, note);
    expect(checkpoint(repo.root, ["list", "--json"]).json).toEqual([]);
    expect(repo.read(SETTINGS)).toMatch(/Ours.*Why/s);
    await unhideNote(project, "progress.md");
    expect(await pathsIn(repo)).toEqual(["progress.md"]);
    await unhideNote(project, "HANDOFF.md");
    expect(await pathsIn(repo)).toEqual(["HANDOFF.md", "progress.md"]);
    expect(repo.git("status", "--porcelain", "--", "*.md")).toBe("");
  });

  test("any text file can be tracked: an ignored one, a lookalike, a hidden one", async () => {
    const files = {
      "log/diary.txt": "Next: go",
      NOTES: "Next: go",
      "docs/checkpoint.md": fixture("35-checkpoint-feature.md"),
    };
    const repo = TestRepo.create({ ".gitignore": "log/\n", [SETTINGS]: '{ "hiddenNotes": ["./NOTES"] }' }).write(files);
    expect(await pathsIn(repo)).toEqual([]);
    for (const path of Object.keys(files)) await trackNote(await openProject(repo.root), path);
    expect(await pathsIn(repo)).toEqual(Object.keys(files).sort());
  });

  test.each([
    ["logo.png", "{}", /not text/],
    ["gone.md", "{}", /not a file/],
    ["big.md", "{}", /over the limit/],
    ["old/a.md", '{ "hiddenNotes": ["old"] }', /folder is hidden/],
    ["old/a.md", '{ "extraLocations": "b.md" }', /must be a list/],
    ["old/a.md", "{ broken", /not a valid JSON/],
  ])("tracking %s with the settings %s is refused, and changes nothing", async (path, settings, why) => {
    const files = { "logo.png": Buffer.alloc(99, 1).fill(0, 0, 9), "big.md": "a".repeat(2 ** 21), "old/a.md": NOTE };
    const repo = TestRepo.create().write({ ...files, [SETTINGS]: settings });
    await expect(trackNote(await openProject(repo.root), path)).rejects.toThrow(why);
    expect(repo.read(SETTINGS)).toBe(settings);
  });
});
