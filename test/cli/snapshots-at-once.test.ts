import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { openProject } from "../../src/core/project";
import { openSnapshot } from "../../src/core/snapshots/open";
import { listRecoverable } from "../../src/core/snapshots/recoverable";
import { expectSound, filesOf, restore, save } from "../core/snapshots/support";
import { CLI } from "../support/cli";
import { TestRepo } from "../support/repo";

test("of 64 saves, prunes and restores at once, some killed, every acknowledged checkpoint is whole", {
  timeout: 600_000,
}, async () => {
  const all = (content: string) => ({ a: content, b: content, "new/c": content });
  const repo = TestRepo.create({ a: "0", b: "0" });
  const states = [
    await save(repo.write(all("1")), { title: "One", pinned: true }),
    await save(repo.write(all("2")), { title: "Two", pinned: true }),
  ];
  const runs = Array.from({ length: 64 }, (_, index) => {
    const other = index % 8 === 1 ? ["prune", "20", "--yes"] : ["restore", states[(index >> 3) % 2].id, "--yes"];
    const args = index % 4 === 1 || index % 8 === 2 ? other : ["save", `Save ${index}`];
    const child = spawn(process.execPath, [CLI, ...args, "--json"], {
      cwd: repo.root,
      stdio: ["ignore", "pipe", "ignore"],
    });
    return { args, child, isDoomed: index % 7 === 0, ended: Promise.all([text(child.stdout), once(child, "close")]) };
  });
  // One is killed whenever another ends, which finds them at all stages whatever the machine's speed.
  const doomed = runs.filter(({ isDoomed }) => isDoomed);
  for (const { ended } of runs) void ended.then(() => doomed.pop()?.child.kill("SIGKILL"));
  const results = await Promise.all(runs.map(async ({ args, ended }) => ({ args, outcome: await ended })));

  const finished = results.filter(({ outcome: [, [, signal]] }) => signal === null);
  expect(finished.filter(({ outcome: [, [code]] }) => code !== 0)).toEqual([]);
  const project = await openProject(repo.root);
  const live = listCheckpoints(project);
  const kept = [...live, ...(await listRecoverable(project, live)).map(({ checkpoint }) => checkpoint)];
  for (const { outcome } of finished.filter(({ args }) => args[0] === "save")) {
    const { snapshot, title } = JSON.parse(outcome[0]);
    const found = kept.find(({ note }) => note.state?.snapshot === snapshot);
    expect([found?.title, found?.note.problems]).toEqual([title, []]);
    expect((await openSnapshot(project, found)).manifest.files.map(({ path }) => path)).toEqual(["a", "b", "new/c"]);
  }
  expectSound(repo);
  await restore(repo, states[0]);
  expect(filesOf(repo)).toEqual(all("1"));
});
