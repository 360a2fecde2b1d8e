import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { codeCacheIn } from "../../src/core/base/files/code-cache";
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

test("so does the launcher's installation, which also mends one", () => {
  const { home, env } = throwawayHome();
  const install = () => checkpoint(TestRepo.create({ a: "a" }).root, ["setup", "cursor", "--yes"], { env });
  install();
  const copies = home.path(".repo-checkpoints/cli");
  const bundles = join(copies, readdirSync(copies)[0]);
  expect(checkWith(bundles)).toMatch(/^cache used\nfresh {2}Routing/);
  writeFileSync(codeCacheIn(bundles), "");
  install();
  expect(checkWith(bundles)).toMatch(/^cache used\nfresh {2}Routing/);
});

function copyOfBundles() {
  const bundles = temporaryFolder();
  cpSync(dirname(CLI), bundles, { recursive: true });
  return bundles;
}

test.each([
  ["missing", (cache) => rmSync(cache)],
  ["empty", (cache) => writeFileSync(cache, "")],
  ["cut short", (cache) => writeFileSync(cache, readFileSync(cache).subarray(0, 9000))],
  ["blank in the middle", (cache) => writeFileSync(cache, readFileSync(cache).fill(0, 200_000, 300_000))],
])("a cache that is %s costs only time, and a check writes no new one", (_, damage) => {
  const bundles = copyOfBundles();
  damage(codeCacheIn(bundles));
  const before = readdirSync(bundles);
  expect(checkWith(bundles)).toMatch(/^fresh {2}Routing/);
  expect(readdirSync(bundles)).toEqual(before);
});

test("a cache does not outlive a change to its bundle that keeps the length", () => {
  const bundles = copyOfBundles();
  const bundle = join(bundles, "reading.js");
  writeFileSync(bundle, readFileSync(bundle, "utf8").replaceAll("Same HEAD and", "SAME HEAD AND"));
  expect(checkWith(bundles)).toContain("SAME HEAD AND");
});
