import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { TestRepo } from "../support/repo";

/** The project's own files, committed or not, without what is built or installed. */
export function projectFiles() {
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return listed
    .toString()
    .split("\0")
    .filter((path) => existsSync(path));
}

/** The project as a fresh clone would have it. Packing builds, which in place would change dist/ under other tests. */
export function copyOfProject() {
  const copy = TestRepo.create();
  for (const path of projectFiles()) cpSync(path, copy.path(path));
  copy.commit("Copy the project");
  return copy;
}
