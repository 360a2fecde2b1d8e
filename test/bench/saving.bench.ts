import { rmSync } from "node:fs";
import { join } from "node:path";
import { installFromCondaForge } from "../../scripts/support/programs.mjs";
import { CLI } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { generatedPath, generatedRepository } from "./support/repositories";

const FILES = 50_000;
const EDITS = 10;
const UNTRACKED = 40_000;
const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

export default async function measure(): Promise<Figure[]> {
  return [...(await measureEdits()), ...(await measureUntracked())];
}

function save(repo: TestRepo) {
  const { snapshot } = JSON.parse(
    String(runProgram(repo.root, [process.execPath, CLI, "save", "Benchmark", "--json"])),
  );
  if (!snapshot) throw new Error("The save took no snapshot");
}

async function measureEdits(): Promise<Figure[]> {
  // jj moves HEAD and writes the index, so it has a repository of its own.
  const [repo, forJj] = [generatedRepository({ files: FILES }), generatedRepository({ files: FILES }, "jj")];
  const program = join(installFromCondaForge("jujutsu"), "jj");
  Object.assign(process.env, { XDG_CONFIG_HOME: temporaryFolder(), JJ_USER: "Test", JJ_EMAIL: "test@example.invalid" });
  const jj = (...args: string[]) => runProgram(forJj.root, [program, ...args]);
  const git = (...args: string[]) => runProgram(repo.root, ["git", "--no-optional-locks", ...IDENTITY, ...args]);
  jj("git", "init", "--colocate");
  let revision = 0;
  const edit = (where: TestRepo) => () => {
    const paths = Array.from({ length: EDITS }, (_, index) => generatedPath((index * FILES) / EDITS));
    where.write(Object.fromEntries(paths.map((path) => [path, `// ${path}, edit ${Date.now()}-${revision++}\n`])));
  };
  const times = await medians({
    node: () => runProgram(repo.root, [process.execPath, "--eval", ""]),
    status: { before: edit(repo), run: () => git("status") },
    save: { before: edit(repo), run: () => save(repo) },
    stash: { before: edit(repo), run: () => git("stash", "create") },
    jj: { before: edit(forJj), run: () => jj("util", "snapshot") },
  });
  if (!String(jj("diff", "--name-only")).includes("file0.ts")) throw new Error("jj took no snapshot");
  const status = { name: "git status", value: times.status };
  const faster = {
    name: "the faster of those, plus Node's start",
    value: Math.min(times.stash, times.jj) + times.node,
  };
  return [
    { name: "checkpoint save, 10 edits in 50,000 files", value: times.save, baseline: status },
    { name: "The same edits with git stash create", value: times.stash, baseline: status },
    { name: "The same edits with jj util snapshot", value: times.jj, baseline: status },
    { name: "checkpoint save, beside those two", value: times.save, baseline: faster, target: { atMost: 1 } },
  ];
}

async function measureUntracked(): Promise<Figure[]> {
  const [quarter, whole] = [UNTRACKED / 4, UNTRACKED].map((amount) => {
    const files = Array.from({ length: amount }, (_, index) => [generatedPath(index), `export const v${index} = 0;\n`]);
    return TestRepo.create({ "README.md": "# Example\n" }).write(Object.fromEntries(files));
  });
  const env = { GIT_INDEX_FILE: join(temporaryFolder(), "index") };
  // The round of warming up makes the first save.
  const times = await medians(
    {
      quarter: () => save(quarter),
      whole: () => save(whole),
      git: {
        before: () => rmSync(env.GIT_INDEX_FILE, { force: true }),
        run: () => [whole.gitWith(env, "add", "-A"), whole.gitWith(env, "write-tree")],
      },
    },
    3,
  );
  const name = "checkpoint save again, 40,000 untracked files";
  return [
    {
      name,
      value: times.whole,
      baseline: { name: "git add -A and write-tree", value: times.git },
      target: { atMost: 8 },
    },
    { name, value: times.whole, baseline: { name: "10,000 files", value: times.quarter }, target: { atMost: 4 } },
  ];
}
