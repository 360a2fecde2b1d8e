import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Repository, shallowEdges } from "../../git/repository";
import { Scratch, withScratch } from "../../snapshots/content";

/** A temporary repository that can read this one's objects. What is built or fetched there leaves no trace here. */
export type Holding = {
  /** This repository with its settings and refs, except that new objects go to the holding area. */
  readonly repo: Repository;
  /** The holding area with refs of its own. */
  readonly apart: Repository;
  readonly scratch: Scratch;
};

export function withHolding<T>(home: Repository, run: (holding: Holding) => Promise<T>): Promise<T> {
  return withScratch(home, async ({ folder }) => {
    const gitDir = join(folder, "holding.git");
    await home.git
      .at(folder)
      .run(["init", "--quiet", "--bare", "--template=", `--object-format=${home.objectFormat}`, gitDir]);
    await writeFile(join(gitDir, "objects", "info", "alternates"), `${join(home.commonDir, "objects")}\n`);
    if (shallowEdges(home).size > 0) await copyFile(join(home.commonDir, "shallow"), join(gitDir, "shallow"));
    // A push moves the real commits, whatever `git replace` shows in their place.
    const git = home.git.with({ GIT_NO_REPLACE_OBJECTS: "1" });
    const repo = { ...home, git: git.with({ GIT_OBJECT_DIRECTORY: join(gitDir, "objects") }) };
    const apart = { ...home, gitDir, commonDir: gitDir, git: git.with({ GIT_DIR: gitDir }) };
    return run({ repo, apart, scratch: new Scratch(repo, folder) });
  });
}
