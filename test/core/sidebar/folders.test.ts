import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { openProject } from "../../../src/core/project/project";
import { findProjectFolders, mayHaveSnapshots } from "../../../src/vscode/shell/folders";
import { TestRepo, temporaryFolder } from "../../support/repo";

describe("a window's projects", () => {
  it("are one for subfolders and symlinks of one repository", () => {
    const repo = TestRepo.create({ "app/a.txt": "a", "lib/b.txt": "b" });
    const link = join(temporaryFolder(), "link");
    symlinkSync(repo.path("lib"), link, "junction");
    expect(findProjectFolders([repo.path("app"), link, repo.root])).toEqual([{ root: repo.root, kind: "worktree" }]);
  });

  it("are one for each worktree", () => {
    const repo = TestRepo.create({ "a.txt": "a" });
    const linked = repo.addWorktree("side");
    expect(findProjectFolders([linked.root, repo.root]).map(({ root }) => root)).toEqual([linked.root, repo.root]);
  });

  it("are the repositories in a plain folder, but not their dependencies", () => {
    const top = temporaryFolder();
    for (const path of ["api", "owner/web", "api/vendored", "node_modules/package", ".cache/clone"]) {
      mkdirSync(join(top, path), { recursive: true });
      new TestRepo(join(top, path)).git("init", "-q");
    }
    expect(findProjectFolders([top])).toEqual([
      { root: join(top, "api"), kind: "worktree" },
      { root: join(top, "owner", "web"), kind: "worktree" },
      { root: top, kind: "container" },
    ]);
  });

  it("are the plain folder itself when it holds no repository", () => {
    const top = temporaryFolder();
    expect(findProjectFolders([top])).toEqual([{ root: top, kind: "plain" }]);
  });
});

it("a repository may have snapshots from its first save on, also once its refs are packed", async () => {
  const repo = TestRepo.create({ "a.txt": "a" });
  const project = await openProject(repo.root);
  // Only git can see into a reftable.
  expect(mayHaveSnapshots(project)).toBe(project.repo.refFormat === "reftable");
  await saveCheckpoint(project, {});
  repo.git("gc", "-q");
  expect(mayHaveSnapshots(project)).toBe(true);
});
