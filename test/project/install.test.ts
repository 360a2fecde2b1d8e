import { spawnSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { name, version } from "../../package.json";
import { npmCommand } from "../../scripts/support/project.mjs";
import { TestRepo, temporaryFolder } from "../support/repo";
import { copyOfProject } from "./support";

const INSTALL_DEADLINE = 600_000;

function npm(folder: string, args: string[]) {
  return spawnSync(...npmCommand(args), { cwd: folder, encoding: "utf8" });
}

/** A project that lies outside the checkout, and sees none of its packages. */
function usersProject() {
  return TestRepo.create({ "package.json": "{}\n", ".gitignore": "node_modules\n", "router.js": "one\n" });
}

function install(user: TestRepo, source: string, ...options: string[]) {
  return npm(user.root, ["install", "--no-save", "--prefer-offline", "--no-audit", ...options, source]);
}

function expectSuccess({ status, stderr }: { status: number | null; stderr: string }) {
  expect(status, stderr).toBe(0);
}

/** `commands` is the folder in which npm put the command. */
function expectMainJobToWork(user: TestRepo, commands = user.path("node_modules/.bin")) {
  // On Windows the command is a batch file, which only a shell can start.
  const shell = process.platform === "win32";
  const quoted = (part: string) => (shell ? `"${part}"` : part);
  const checkpoint = (...args: string[]) =>
    spawnSync(quoted(join(commands, "checkpoint")), args.map(quoted), { cwd: user.root, encoding: "utf8", shell });
  expect(checkpoint("--version").stdout.trim()).toBe(version);
  expectSuccess(checkpoint("save", "Routing", "--next", "Handle the empty path", "--file", "router.js"));
  expectSuccess(checkpoint("check"));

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
  expectSuccess(npm(project.root, ["pack"]));

  const user = usersProject();
  expectSuccess(install(user, project.path(`${name}-${version}.tgz`)));
  const installed = (path: string) => readdirSync(user.path(`node_modules/${name}/${path}`)).sort();
  expect(installed(".")).toEqual(["LICENSE", "README.md", "dist", "package.json", "skills"]);
  expect(installed("dist")).toEqual(
    readdirSync(project.path("dist"))
      .filter((file) => file !== "extension.js")
      .sort(),
  );
  expectMainJobToWork(user);
});

describe("an install from a git URL", { timeout: INSTALL_DEADLINE }, () => {
  const url = `git+${pathToFileURL(copyOfProject().root)}`;

  test("into a project builds itself, and runs the main job", () => {
    const user = usersProject();
    expectSuccess(install(user, url));
    expectMainJobToWork(user);
  });

  test("as a global command asks for --install-links, and with it runs the main job", () => {
    const user = usersProject();
    const prefix = temporaryFolder();
    const refused = install(user, url, "--global", "--prefix", prefix);
    expect(refused.status).not.toBe(0);
    expect(refused.stderr).toContain("Add --install-links");

    expectSuccess(install(user, url, "--global", "--prefix", prefix, "--install-links"));
    expectMainJobToWork(user, process.platform === "win32" ? prefix : join(prefix, "bin"));
  });
});
