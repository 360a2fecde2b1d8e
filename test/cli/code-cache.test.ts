import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { codeCacheIn } from "../../src/core/files/code-cache";
import { throwawayHome } from "../support/agents";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

/** Makes a run print whether V8 took each cache that it was offered. */
const PROBE = `
  const vm = require("node:vm");
  vm.Script = class extends vm.Script {
    constructor(...args) {
      super(...args);
      console.log(this.cachedDataRejected === false ? "cache used" : "cache refused");
    }
  };`;

function checkWith(bundles: string) {
  const repo = TestRepo.create({ "a.ts": "a\n" });
  checkpoint(repo.root, ["save", "Routing", "--file", "a.ts"]);
  const probe = join(temporaryFolder(), "probe.js");
  writeFileSync(probe, PROBE);
  const args = ["--require", probe, join(bundles, "cli.js"), "check"];
  return execFileSync(process.execPath, args, { cwd: repo.root, encoding: "utf8" });
}

test("the build leaves a code cache that V8 accepts", () => {
  expect(checkWith(dirname(CLI))).toMatch(/^cache used\nfresh {2}Routing/);
});

test("so does the launcher's installation", () => {
  const { home, env } = throwawayHome();
  checkpoint(TestRepo.create({ a: "a" }).root, ["setup", "cursor", "--yes"], { env });
  const copies = home.path(".repo-checkpoints/cli");
  expect(checkWith(join(copies, readdirSync(copies)[0]))).toMatch(/^cache used\nfresh {2}Routing/);
});

test.each([
  ["missing", (cache) => rmSync(cache), /^fresh {2}Routing/],
  ["empty", (cache) => writeFileSync(cache, ""), /^cache refused\nfresh {2}Routing/],
  ["cut short", (cache) => writeFileSync(cache, readFileSync(cache).subarray(0, 9000)), /^cache refused\nfresh/],
  ["all zeros", (cache) => writeFileSync(cache, readFileSync(cache).fill(0)), /^cache refused\nfresh/],
])("a cache that is %s costs only time, and a check writes no new one", (_, damage, answer) => {
  const bundles = temporaryFolder();
  cpSync(dirname(CLI), bundles, { recursive: true });
  damage(codeCacheIn(bundles));
  const before = readdirSync(bundles);
  expect(checkWith(bundles)).toMatch(answer);
  expect(readdirSync(bundles)).toEqual(before);
});
