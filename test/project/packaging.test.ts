import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json";
import lockfile from "../../package-lock.json";
import { RELEASES } from "../../scripts/support/programs.mjs";
import { toolCommand } from "../../scripts/support/project.mjs";
import { packageExtension } from "../../scripts/support/vsix.mjs";
import { temporaryFolder } from "../support/repo";

describe("the .vsix", () => {
  const packed = execFileSync(...toolCommand("@vscode/vsce", "vsce", ["ls", "--no-dependencies"]))
    .toString()
    .trim()
    .split(/\r?\n/);

  test("is under 1 MB", () => {
    expect(statSync(packageExtension(join(temporaryFolder(), "extension.vsix"))).size).toBeLessThan(1_000_000);
  });

  test("holds every file that the manifest names", () => {
    const named = [...JSON.stringify(manifest).matchAll(/"(?:\.\/)?((?:dist|media|skills|src)\/[^" ]+)"/g)];
    expect(named.length).toBeGreaterThan(0);
    expect(packed).toEqual(expect.arrayContaining([...new Set(named.map(([, path]) => path))]));
  });

  test("holds no source, source map, test or package", () => {
    expect(packed.filter((path) => /\.(ts|mjs|map)$|^(test|out|node_modules|\.)/.test(path))).toEqual([]);
  });
});

describe("the lockfile", () => {
  test("names no registry, so that it installs from any", () => {
    expect(readFileSync("package-lock.json", "utf8")).not.toMatch(/"resolved":/);
  });

  test("pins each package by its checksum", () => {
    const unpinned = Object.entries(lockfile.packages).filter(([path, locked]) => path && !("integrity" in locked));
    expect(unpinned.map(([path]) => path)).toEqual([]);
  });

  test("agrees with package.json", () => {
    expect(lockfile.packages[""].devDependencies).toEqual(manifest.devDependencies);
  });
});

test("the oldest editor that is claimed is the one whose typings are compiled against, and the one that is tested", () => {
  const minor = (version: string) => /\d+\.(\d+)/.exec(version)?.[1];
  const { desktop, codeServer } = RELEASES.oldest;
  for (const version of [lockfile.packages["node_modules/@types/vscode"].version, desktop, codeServer]) {
    expect(minor(version)).toBe(minor(manifest.engines.vscode));
  }
});
