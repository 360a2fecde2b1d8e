import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { twoClones } from "../core/sending/support";
import { expectSound, lines, stateOf } from "../core/snapshots/support";
import { CLI, checkpoint } from "../support/cli";
import { serveOverHttp } from "../support/git-server";
import { TestRepo, temporaryFolder } from "../support/repo";

function withWork() {
  const clones = twoClones();
  clones.here.git("switch", "-qc", "topic");
  clones.here.commit("Unpushed", { "b.txt": "committed\n" });
  clones.here.write({ "a.txt": "edited\n" });
  return clones;
}

/** Leaves this process free to serve. */
async function run(repo: TestRepo, args: string[], env = {}, nodeOptions: string[] = []) {
  const options = { cwd: repo.root, env: { ...process.env, no_proxy: "127.0.0.1", ...env }, detached: true };
  const child = spawn(process.execPath, [...nodeOptions, CLI, ...args], options);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { stdout, stderr, status, signal };
}

function answering(password: string) {
  const program = new TestRepo().write({ ask: `#!/bin/sh\necho ${password}\n` }).path("ask");
  chmodSync(program, 0o755);
  return { GIT_ASKPASS: program };
}

test("one command leaves a machine, and two go on at the other", () => {
  const { here, there } = withWork();
  const before = stateOf(here);
  const left = checkpoint(here.root, ["pause", "Chat routing", "--send", "--yes"]);
  expect(left.stdout).toMatch(/a\.txt.*Unpushed.*Whoever can read origin.*Sent "Chat routing" to origin.*Paused/s);
  expect(here.read("a.txt")).toBe(lines(9));

  expect(checkpoint(there.root, ["receive", "--list"]).stdout).toMatch(/^Chat routing\n {2}from Ada <ada@.* topic/);
  const arrived = checkpoint(there.root, ["receive"]).stdout;
  const [{ id, sender }] = checkpoint(there.root, ["list", "--json"]).json;
  expect([arrived, sender.name]).toEqual([
    `${checkpoint(there.root, ["list"]).stdout}To go on: checkpoint restore ${id} --switch\n`,
    "Ada",
  ]);
  expect(checkpoint(there.root, ["restore", id, "--switch", "--yes"]).stdout).toContain("creates the branch topic");
  expect(stateOf(there)).toEqual(before);
  expect(checkpoint(there.root, ["check", "--json"]).json).toMatchObject({
    id,
    paused: false,
    freshness: { verdict: "fresh" },
  });
  expect(checkpoint(there.root, ["send", "--remove", "--json"]).json.removed).toBe(true);
});

test("nothing leaves without a yes, and a file needs no remote", () => {
  const { here, there, remote } = withWork();
  checkpoint(here.root, ["save", "Work"]);
  expect(checkpoint(here.root, ["send"])).toMatchObject({ status: 2, stderr: expect.stringMatching(/a\.txt.*--yes/s) });
  expect(checkpoint(here.root, ["send", "--dry-run", "--json"]).json).toMatchObject({
    sent: false,
    commits: [{ subject: "Unpushed" }],
  });
  const file = join(temporaryFolder(), "work.bundle");
  expect(checkpoint(here.root, ["send", "--out", file, "--yes"]).status).toBe(0);
  expect(remote.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(there.git("bundle", "verify", file)).toContain("refs/sent-checkpoints/");
  expect(checkpoint(there.root, ["receive", file, "--json"]).json).toMatchObject([{ title: "Work" }]);
});

test("over HTTP it uses git's own prompt, and names a refused login and a server that is gone", async () => {
  const { here, there, remote } = withWork();
  const server = await serveOverHttp(remote, "right");
  for (const repo of [here, there]) repo.git("remote", "set-url", "origin", server.url);
  checkpoint(here.root, ["save", "Work"]);
  const send = async (password: string) =>
    JSON.parse((await run(here, ["send", "--yes", "--json"], answering(password))).stdout);
  expect((await send("wrong")).error.code).toBe("login-refused");
  expect(await send("right")).toMatchObject({ sent: true });
  expect((await run(there, ["receive"], answering("right"))).stdout).toContain("Work");
  await server.close();
  expect((await send("right")).error.code).toBe("offline");
});

test("either side can be killed at any step, and the next try finishes the job", async () => {
  const { here, clone } = withWork();
  const before = stateOf(here);
  const killedAt = (step: number, repo: TestRepo, args: string[]) =>
    run(repo, args, { KILL_AT_STEP: String(step) }, ["--require", resolve("test/support/kill-at-step.cjs")]);
  checkpoint(here.root, ["save", "Work"]);
  let kills = 0;
  while ((await killedAt(kills + 1, here, ["send", "--yes"])).signal) {
    kills++;
    expect(stateOf(here)).toEqual(before);
    expectSound(here);
  }
  expect(kills).toBeGreaterThan(0);

  for (let step = 1; ; step++) {
    const there = clone();
    const { signal } = await killedAt(step, there, ["receive"]);
    expectSound(there);
    checkpoint(there.root, ["receive"]);
    const [{ id }, ...others] = checkpoint(there.root, ["list", "--json"]).json;
    checkpoint(there.root, ["restore", id, "--switch", "--yes"]);
    // A kill may leave a temporary folder beside the notes, which git ignores.
    there.write({ ".agents": null });
    expect([step, others, stateOf(there)]).toEqual([step, [], before]);
    if (!signal) return expect(step).toBeGreaterThan(3);
  }
});
