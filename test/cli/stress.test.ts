import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

async function launch(repo: TestRepo, args: string[], killAtStep: number) {
  const child = spawn(
    process.execPath,
    ["--require", resolve("test/support/kill-at-step.cjs"), CLI, ...args, "--json"],
    {
      cwd: repo.root,
      env: { ...process.env, KILL_AT_STEP: String(killAtStep) },
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  const [output, [code, signal]] = await Promise.all([text(child.stdout), once(child, "close")]);
  return { command: args[0], code, wasKilled: signal !== null, json: signal === null ? JSON.parse(output) : null };
}

test("64 saves, prunes and restores at once, some killed, leave every acknowledged checkpoint whole", async () => {
  const repo = TestRepo.create({ "a.txt": "0", "b.txt": "0" });
  const run = (...args: string[]) => checkpoint(repo.root, [...args, "--json"]);
  const versions = ["one", "two"];
  const pinned = versions.map((version) => {
    repo.write({ "a.txt": version, "b.txt": version, "new/c.txt": version });
    return run("save", version, "--named").json.id;
  });
  const jobs = Array.from({ length: 64 }, (_, n) => {
    const restore = ["restore", pinned[(n >> 2) % 2], "--yes"];
    const args = [
      ["save", `Task ${n}`, "--next", `Step ${n}`],
      restore,
      ["save", "Same", "--next", `Step ${n}`],
      ["prune", "3", "--yes"],
    ];
    // Every fifth is killed, so each kind is, and each time at another step.
    return launch(repo, args[n % 4], n % 5 === 0 ? 1 + n / 5 : 0);
  });
  const results = await Promise.all(jobs);

  expect(results.filter(({ wasKilled }) => wasKilled).length).toBeGreaterThan(2);
  expect(results.filter(({ wasKilled, code }) => !wasKilled && code !== 0)).toEqual([]);
  expect(repo.git("fsck", "--strict", "--no-dangling")).toBe("");
  expect(run("list").json.flatMap(({ problems }) => problems)).toEqual([]);

  const acknowledged = results
    .filter(({ command, wasKilled }) => command === "save" && !wasKilled)
    .map(({ json }) => json);
  const isListed = new Set(run("list").json.map(({ snapshot }) => snapshot));
  for (const { snapshot } of acknowledged) if (!isListed.has(snapshot)) expect(run("recover", snapshot).status).toBe(0);
  const listed = new Map(run("list").json.map((each) => [each.snapshot, each]));
  for (const { snapshot, nextStep } of acknowledged) {
    const found = listed.get(snapshot);
    expect(found).toMatchObject({ nextStep, problems: [] });
    expect(run("restore", found.id, "--yes").status).toBe(0);
    for (const path of ["a.txt", "b.txt", "new/c.txt"]) expect(versions).toContain(repo.read(path));
  }
}, 600_000);
