import { spawnSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { name, version } from "../../package.json";
import { npmCommand } from "../launch/project.mjs";
import { TestRepo } from "../support/repo";
import { copyOfProject } from "./support";

const INSTALL_DEADLINE = 600_000;

function npm(folder: string, args: string[]) {
  return spawnSync(...npmCommand(args), { cwd: folder, encoding: "utf8" });
}

/** Installs into a new project, which lies outside the checkout and sees none of its packages. */
function install(source: string) {
  const user = TestRepo.create({ "package.json": "{}\n", ".gitignore": "node_modules\n", "router.js": "one\n" });
  const { status, stderr } = npm(user.root, ["install", "--no-save", "--prefer-offline", "--no-audit", source]);
  expect(status, stderr).toBe(0);
  return user;
}

function expectMainJobToWork(user: TestRepo) {
  const checkpoint = (...args: string[]) => npm(user.root, ["exec", "--no", "--offline", "--", "checkpoint", ...args]);
  expect(checkpoint("--version").stdout.trim()).toBe(version);
  const saved = checkpoint("save", "Routing", "--next", "Handle the empty path", "--file", "router.js");
  expect(saved.status, saved.stderr).toBe(0);
  expect(checkpoint("check").status).toBe(0);

  user.commit("Rewrite the router", { "router.js": "two\n" });
  const checked = checkpoint("check", "--json");
  expect(checked.status).toBe(1);
  expect(JSON.parse(checked.stdout).freshness.verdict).toBe("stale");
  const briefing = checkpoint("resume").stdout;
  expect(briefing).toContain("Handle the empty path");
  expect(briefing).toContain("Rewrite the router");
}

test("the npm tarball holds only the command line, and runs the main job", { timeout: INSTALL_DEADLINE }, () => {
  const project = copyOfProject();
  symlinkSync(resolve("node_modules"), project.path("node_modules"), "junction");
  const { status, stderr } = npm(project.root, ["pack"]);
  expect(status, stderr).toBe(0);

  const user = install(project.path(`${name}-${version}.tgz`));
  const installed = (path: string) => readdirSync(user.path(`node_modules/${name}/${path}`)).sort();
  expect(installed(".")).toEqual(["LICENSE", "README.md", "dist", "package.json", "skills"]);
  expect(installed("dist")).toEqual(
    readdirSync(project.path("dist"))
      .filter((file) => file !== "extension.js")
      .sort(),
  );
  expectMainJobToWork(user);
});

test("an install from a git URL builds itself, and runs the main job", { timeout: INSTALL_DEADLINE }, () => {
  expectMainJobToWork(install(`git+${pathToFileURL(copyOfProject().root)}`));
});
