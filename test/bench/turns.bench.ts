import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { answerHook } from "../../src/core/actions/hooks";
import { CLI } from "../support/cli";
import { TestRepo } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { generatedPath, generatedRepository } from "./support/repositories";

const TURNS = 500;
const ROUNDS = 11;
const EDITED_FILES = 50;

export default async function measure(): Promise<Figure[]> {
  return [...(await measureHooks()), ...(await measureManyTurns())];
}

function eventOf(repo: TestRepo, name: string) {
  return { hook_event_name: name, session_id: "s", cwd: repo.root, prompt: "Change a few lines" };
}

function hook(repo: TestRepo, name: string) {
  runProgram(repo.root, [process.execPath, CLI, "hook", "claude-code"], { input: JSON.stringify(eventOf(repo, name)) });
}

/** The same work with no start of Node, for the turns that are not timed. */
function hookInProcess(repo: TestRepo, name: string) {
  return answerHook(["claude-code"], async () => eventOf(repo, name), repo.root);
}

/** A hook that recorded nothing would be timed as fast. */
function expectTurns(repo: TestRepo, wanted: number) {
  const { length } = JSON.parse(runProgram(repo.root, [process.execPath, CLI, "turns", "--json"]).toString());
  if (length !== wanted) throw new Error(`${length} turns were recorded, not ${wanted}.`);
}

async function measureHooks(): Promise<Figure[]> {
  const repo = generatedRepository({ files: 100_000 });
  rmSync(repo.path(".git/checkpoints"), { recursive: true, force: true });
  let edits = 0;
  const edit = () => repo.write({ [generatedPath((edits++ % 10) * 9973)]: `export const edit = ${edits};\n` });
  const { prompt, stop, node, status } = await medians(
    {
      prompt: { before: () => hook(repo, "Stop"), run: () => hook(repo, "UserPromptSubmit") },
      stop: { before: () => [hook(repo, "UserPromptSubmit"), edit()], run: () => hook(repo, "Stop") },
      node: () => runProgram(repo.root, [process.execPath, "-e", "0"]),
      status: () => runProgram(repo.root, ["git", "status"]),
    },
    ROUNDS,
  );
  expectTurns(repo, edits);
  const budget = { baseline: { name: "bare node and 2 git status", value: node + 2 * status }, target: { atMost: 1 } };
  return [
    { name: "The hook at a prompt, in 100,000 files", value: prompt, ...budget },
    { name: "The hook at a turn's end, in 100,000 files", value: stop, ...budget },
  ];
}

/** Each turn changes one line in each of two files of 300 lines, and nothing is ever committed. */
async function measureManyTurns(): Promise<Figure[]> {
  const text = (file: number) =>
    Array.from({ length: 300 }, (_, line) => `export const v${line} = "${file * line}";\n`);
  const files = Object.fromEntries(Array.from({ length: EDITED_FILES }, (_, n) => [`src/f${n}.ts`, text(n).join("")]));
  let turns = 0;
  const play = async (repo: TestRepo, send: (repo: TestRepo, name: string) => unknown = hook) => {
    await send(repo, "UserPromptSubmit");
    turns++;
    for (const path of [turns, turns * 7 + 1].map((n) => `src/f${n % EDITED_FILES}.ts`)) {
      repo.write({
        [path]: repo
          .read(path)
          .split("\n")
          .with(turns % 300, `// turn ${turns}`)
          .join("\n"),
      });
    }
    await send(repo, "Stop");
  };
  const old = TestRepo.create(files);
  const empty = packedMegabytes(old);
  while (turns < TURNS - 1) await play(old, hookInProcess);
  let fresh = old;
  const { first, last } = await medians(
    { first: { before: () => (fresh = TestRepo.create(files)), run: () => play(fresh) }, last: () => play(old) },
    ROUNDS,
  );
  expectTurns(old, TURNS);
  return [
    { name: "The 500th turn", value: last, baseline: { name: "the first", value: first }, target: { atMost: 1.3 } },
    { name: "What 500 turns add to .git", value: packedMegabytes(old) - empty, unit: "MB", target: { atMost: 10 } },
  ];
}

/** The whole git folder as the disk counts it. What has been let go is packed too, as git does by itself from 2.41 on. */
function packedMegabytes(repo: TestRepo) {
  repo.git("gc", "-q", "--cruft");
  const entries = readdirSync(repo.path(".git"), { recursive: true, withFileTypes: true });
  const sizes = entries.map(({ parentPath, name }) => statSync(join(parentPath, name)).blocks * 512);
  return sizes.reduce((total, size) => total + size, 0) / 2 ** 20;
}
