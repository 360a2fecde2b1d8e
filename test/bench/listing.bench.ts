import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { CLI } from "../support/cli";
import { TestRepo } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { writeNotes } from "./support/notes";
import { generatedRepository } from "./support/repositories";

const SHAPE = { files: 2000, commits: 1000 };

const TWO_COMMANDS_PER_NOTE = `
  const { execFileSync } = require("node:child_process");
  const fs = require("node:fs");
  for (const name of fs.readdirSync(".agents/checkpoints").filter((name) => name.endsWith(".md"))) {
    const base = /^base_commit: (.*)$/m.exec(fs.readFileSync(".agents/checkpoints/" + name, "utf8"))[1];
    execFileSync("git", ["rev-list", "--count", base + "..HEAD"]);
    execFileSync("git", ["diff", "--name-only", base, "HEAD"]);
  }`;

/** The reads and git commands of a `check`, with no judging: what its design costs before any code of ours runs. */
const ONLY_INPUT_AND_OUTPUT = `
  const { spawn } = require("node:child_process");
  const fs = require("node:fs");
  const git = (...args) =>
    new Promise((done) => spawn("git", args, { stdio: ["ignore", "pipe", "pipe"] }).on("close", done).stdout.resume());
  (async () => {
    await git("rev-parse", "--show-toplevel");
    const status = git("status", "--porcelain=v2");
    for (const name of fs.readdirSync(".agents/checkpoints")) {
      fs.lstatSync(".agents/checkpoints/" + name);
      fs.readFileSync(".agents/checkpoints/" + name, "utf8");
    }
    await status;
    await Promise.all([git("cat-file", "-t", "HEAD"), git("ls-files", "--stage", "--", "absent")]);
    await git("log", "--raw", "-4");
  })();`;

export default async function measure(): Promise<Figure[]> {
  const withNotes = (notes: number, bases: number) =>
    writeNotes(generatedRepository(SHAPE, `notes-${notes}`), { notes, bases, files: SHAPE.files });
  const [few, thousand, tenThousand] = [withNotes(10, 10), withNotes(1000, 200), withNotes(10_000, 200)];
  const node = (repo: TestRepo, ...args: string[]) =>
    runProgram(repo.root, [process.execPath, ...args], { exitCodes: [0, 1] });
  const verdicts = JSON.parse(node(thousand, CLI, "list", "--json").toString()).map(
    ({ freshness }) => freshness.verdict,
  );
  assert.deepEqual([verdicts.length, new Set(verdicts)], [1000, new Set(["stale", "drifted"])]);

  const lists = await medians(
    {
      list: () => node(thousand, CLI, "list"),
      script: () => node(thousand, "-e", TWO_COMMANDS_PER_NOTE),
      large: () => node(tenThousand, CLI, "list"),
    },
    3,
  );
  return [
    {
      name: "list, 1,000 checkpoints over 200 bases",
      value: lists.list,
      baseline: { name: "two git commands a note", value: lists.script },
      target: { timesFaster: 10 },
    },
    {
      name: "list, git processes for 10,000",
      value: processesOfList(tenThousand),
      unit: "",
      baseline: { name: "for 10", value: processesOfList(few) },
      target: { atMost: 1 },
    },
    {
      name: "list, 10,000",
      value: lists.large,
      baseline: { name: "1,000", value: lists.list },
      target: { atMost: 12 },
    },
    { name: "list, 10,000: peak memory", value: megabytesOfList(tenThousand), unit: "MB", target: { atMost: 300 } },
    ...(await measureOne(thousand)),
  ];
}

async function measureOne(repo: TestRepo): Promise<Figure[]> {
  const node = (...args: string[]) => runProgram(repo.root, [process.execPath, ...args]);
  const script = new TestRepo().write({ "script.js": ONLY_INPUT_AND_OUTPUT }).path("script.js");
  const times = await medians(
    {
      resume: () => node(CLI, "resume"),
      check: () => node(CLI, "check"),
      script: () => node(script),
    },
    41,
  );
  const baseline = { name: "a script with only their reads and git commands", value: times.script };
  return [
    { name: "resume, 1,000 checkpoints", value: times.resume, baseline, target: { atMost: 2.5 } },
    { name: "check, 1,000 checkpoints", value: times.check, baseline, target: { atMost: 2.5 } },
  ];
}

function stderrOfList(repo: TestRepo, nodeOptions: string[], env = {}) {
  const options = { cwd: repo.root, env: { ...process.env, ...env }, maxBuffer: 2 ** 30, encoding: "utf8" } as const;
  return spawnSync(process.execPath, [...nodeOptions, CLI, "list"], options).stderr;
}

function processesOfList(repo: TestRepo) {
  return stderrOfList(repo, [], { CHECKPOINT_DEBUG: "1" }).match(/^git /gm).length;
}

function megabytesOfList(repo: TestRepo) {
  const probe = new TestRepo().write({
    "probe.js": 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));',
  });
  return Number(stderrOfList(repo, ["--require", probe.path("probe.js")])) / 1024;
}
