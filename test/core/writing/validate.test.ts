import { describe, expect, test } from "vitest";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { fileReferences } from "../../../src/core/actions/validate/references";
import { inspectNote, validateCheckpoint } from "../../../src/core/actions/validate/validate";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { judgeCheckpoints } from "../../../src/core/freshness/check";
import { openProject } from "../../../src/core/project/project";
import { NOTE_FORMATS } from "../../../src/core/project/settings";
import { TestRepo } from "../../support/repo";
import { COMMIT, SAMPLES, SHOP_FILES } from "../notes/reading";
import { WORDS } from "./drafts";
import { brokenRules } from "./handoff-rules";
import { RANDOM } from "./secrets";

const TOKEN = ["ghp", RANDOM].join("_");
const FILES = { "src/router.ts": "one\ntwo\nthree\n", "src/cart.ts": "cart\n" };

/** A repository's only note. */
class Subject {
  constructor(
    readonly repo: TestRepo,
    readonly path: string,
  ) {}

  static written(text: string, repo = TestRepo.create(FILES)) {
    return new Subject(repo.write({ "HANDOFF.md": text }), "HANDOFF.md");
  }

  static async saved(request = {}, repo = TestRepo.create(FILES)) {
    const { checkpoint } = await saveCheckpoint(await openProject(repo.root), { snapshot: false, ...request });
    return new Subject(repo, checkpoint.path);
  }

  get text() {
    return this.repo.read(this.path);
  }

  edit(from: string | RegExp, to: string) {
    expect(this.text).toMatch(from);
    this.repo.write({ [this.path]: this.text.replace(from, to) });
    return this;
  }

  async judged() {
    const project = await openProject(this.repo.root);
    const [checkpoint] = await judgeCheckpoints(project, listCheckpoints(project));
    return [project, checkpoint] as const;
  }

  /** Each problem as its code and the line that it points at. */
  async problems(strict = false) {
    const problems = await validateCheckpoint(...(await this.judged()), { strict });
    return problems.map(({ code, line }) => `${code} | ${this.text.split(/\r?\n/)[line - 1]}`);
  }

  async fix(title: string, strict = false) {
    const findings = inspectNote(...(await this.judged()), Buffer.from(this.text), { strict });
    const fix = findings.flatMap(({ fixes }) => fixes).find((each) => each.title === title);
    const offset = ({ line, column }) =>
      this.text.split("\n", line).reduce((sum, each) => sum + each.length + 1, column);
    const { span, text } = fix;
    this.repo.write({ [this.path]: this.text.slice(0, offset(span.start)) + text + this.text.slice(offset(span.end)) });
    return this;
  }
}

describe.each(NOTE_FORMATS)("a note that we saved in the %s format", (format) => {
  test("is valid with no typing, and with awkward typing", async () => {
    const dirty = () => TestRepo.create(FILES).write({ "src/cart.ts": null, "TODO.md": "x" });
    const words = { ...WORDS, next: ["TODO: refresh the token: it expires", `use ${TOKEN}`] };
    expect(await (await Subject.saved({ format }, dirty())).problems(true)).toEqual([]);
    expect(await (await Subject.saved({ format, words }, dirty())).problems(true)).toEqual([]);
  });

  test("as a scaffold has only its placeholders to answer for, and each can be taken out", async () => {
    const note = await Subject.saved({ format, scaffold: true });
    const placeholders = note.text.split("\n").filter((line) => line.includes("TODO"));
    expect(await note.problems()).toEqual(placeholders.map((line) => `todo | ${line}`));
    for (const _ of placeholders) await note.fix("Take out the placeholder");
    expect(await note.problems(true)).toEqual([]);
  });

  test("wants back a section that was emptied or removed", async () => {
    const note = await Subject.saved({ format });
    const whole = note.text;
    const [section, heading, name] = /(## (Next.*))\n.*\n/.exec(whole) ?? [];
    expect(await note.edit(section, `${heading}\n`).problems()).toEqual([`empty-section | ${heading}`]);
    expect((await note.fix("Say that nothing was recorded")).text).toBe(whole);
    expect(await note.edit(`${section}\n`, "").problems()).toEqual([expect.stringMatching(/^missing-section \| # /)]);
    expect((await note.fix(`Add "${name}" with nothing recorded`)).text).toBe(whole);
  });
});

test("notes as people write them are held only to what applies to them", async () => {
  const repo = TestRepo.create(Object.fromEntries(SHOP_FILES.map((path) => [path, path])));
  const found = {};
  for (const { sample, text, at } of SAMPLES.filter(({ listed }) => listed)) {
    repo.write({ [at]: text.replaceAll(COMMIT, repo.head()).replaceAll(COMMIT.slice(0, 7), repo.head().slice(0, 7)) });
    const problems = await new Subject(repo, at).problems();
    if (problems.length > 0) found[sample] = problems;
    repo.write({ [at]: null });
  }
  expect(found).toEqual({ "20-value-under-heading.md": ["no-next-step | # Automatic checkpoint"] });
});

describe("agent-handoff/v1", () => {
  test("needs its keys, and a readable expiry", async () => {
    const note = await Subject.saved();
    note
      .edit(/^checkpoint_schema.*\n/m, "")
      .edit(/^branch:.*/m, "branch:")
      .edit(/^expires_at.*/m, "expires_at: soon");
    expect(await note.problems()).toEqual([
      "missing-field | ---",
      "unreadable-date | expires_at: soon",
      "missing-field | branch:",
    ]);
    expect(await (await note.fix("Add checkpoint_schema")).problems()).toHaveLength(2);
  });

  test("needs a commit or the word for none", async () => {
    const note = (await Subject.saved()).edit(/^base_commit.*/m, "base_commit: [git error: bad HEAD]");
    expect(await note.problems()).toEqual(["unknown-commit | base_commit: [git error: bad HEAD]"]);
    expect(await (await note.fix("Say that the commit is unknown")).problems()).toEqual([]);
  });

  test("is told once of a file in play that is gone, and not while it belongs to another branch", async () => {
    const repo = TestRepo.create(FILES);
    repo.git("switch", "-qc", "topic");
    const note = await Subject.saved({}, repo.write({ "src/new.ts": "new\n" }));
    repo.commit("Add it");
    repo.git("switch", "-q", "main");
    expect(await note.problems()).toEqual([]);
    repo.git("branch", "-D", "topic");
    expect(await note.problems()).toEqual(["missing-file | - `src/new.ts` (created, uncommitted)"]);
  });

  test("strictly refuses what its own scripts would, and the fixes satisfy them", async () => {
    const line = "1. Drop the TODO list, and refresh the token: it expires";
    const note = (await Subject.saved({ words: { next: ["Go"] } })).edit("1. Go", line);
    expect([await note.problems(), brokenRules(note.text)]).toEqual([[], ["no placeholder", "no credential"]]);
    expect(await note.problems(true)).toEqual([`todo | ${line}`, `credential-like | ${line}`]);
    await (await note.fix("Escape it", true)).fix("Escape it", true);
    expect([await note.problems(true), brokenRules(note.text)]).toEqual([[], []]);
    expect((await note.judged())[1].note.words.next).toEqual([line.slice(3)]);
  });
});

describe("any note", () => {
  test("is told where a credential stands, in words that do not repeat it", async () => {
    const note = Subject.written(`# Deploy\r\n\r\nNext: push with ${TOKEN} today\r\n`);
    const problems = await validateCheckpoint(...(await note.judged()), { strict: false });
    expect(problems).toEqual([{ code: "credential", line: 3, message: expect.stringContaining("a GitHub token") }]);
    expect(JSON.stringify(problems)).not.toContain(RANDOM);
    expect((await note.edit(/\r/g, "").fix("Replace it with [REDACTED]")).text).toContain("push with [REDACTED] today");
  });

  test("may have tasks that start with TODO, and not a bare one", async () => {
    const note = Subject.written("# Cart\n\n## TODO\n- TODO: add a test\n\n## Decisions\n- TODO\n\n```\nTODO\n```\n");
    expect(await note.problems()).toEqual(["todo | - TODO"]);
    expect(await note.problems(true)).toEqual(["todo | - TODO: add a test", "todo | - TODO"]);
  });

  test("is offered a place for its next step", async () => {
    const note = Subject.written("# Cart\n\nBranch: main\nGoal: round once");
    expect(await note.problems()).toEqual(["no-next-step | # Cart"]);
    expect(await (await note.fix("Write the next step")).problems()).toEqual([expect.stringMatching(/^todo/)]);
    note.edit(/TODO.*/, "Round");
    expect([await note.problems(), (await note.judged())[1].note.words.next]).toEqual([[], ["Round"]]);
  });

  test("is told of a commit that git does not know", async () => {
    const note = Subject.written("# Cart\n\nCommit: abc1234\nNext: go\n");
    expect(await note.problems()).toEqual(["unknown-commit | Commit: abc1234"]);
    expect(await (await note.fix("Say that the commit is unknown")).problems()).toEqual([]);
  });

  test("is told of files that are gone or moved, unless it says so itself", async () => {
    const repo = TestRepo.create({ ...FILES, "src/old.ts": "old\n" });
    const list = "- src/cart.ts\n- src/never.ts\n- src/old.ts (deleted)\n- src/soon.ts, to create\n- @shop/ui.js";
    const note = Subject.written(
      `# Cart\nCommit: ${repo.head()}\nNext: fix src/router.ts:2\n\n## Files\n${list}\n`,
      repo,
    );
    repo.commit("move", {
      "src/router.ts": null,
      "lib/router.ts": FILES["src/router.ts"],
      "src/cart.ts": null,
      "src/old.ts": null,
    });
    expect(await note.problems()).toEqual([
      "missing-file | Next: fix src/router.ts:2",
      "missing-file | - src/cart.ts",
      "missing-file | - src/never.ts",
    ]);
    expect(fileReferences(...(await note.judged()))[0]).toMatchObject({ line: 2, presentPath: "lib/router.ts" });
    for (const title of ["Change it to lib/router.ts", "Remove it from the list", "Remove it from the list"])
      await note.fix(title);
    expect(note.text).toContain("Next: fix lib/router.ts:2\n\n## Files\n- src/old.ts");
    expect(await note.problems()).toEqual([]);
  });

  test("can be rid of a damaged state comment", async () => {
    const note = (await Subject.saved()).edit('{"version"', "{version");
    expect(await note.problems()).toEqual([expect.stringMatching(/^state-damaged \| <!--/)]);
    expect(await (await note.fix("Remove the state comment")).problems()).toEqual([]);
  });

  test("that is empty or binary has that one problem", async () => {
    const codesOf = async (text: string) =>
      (await validateCheckpoint(...(await Subject.written(text).judged()), { strict: true })).map(({ code }) => code);
    expect([await codesOf(""), await codesOf("\0\u0001\0\0x")]).toEqual([["empty"], ["binary"]]);
  });
});
