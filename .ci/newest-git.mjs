// Runs the core's tests on conda-forge's newest git, with every repository in one ref format.
// node .ci/newest-git.mjs files|reftable [FILE or FOLDER…] [--grep TEXT]
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installFromCondaForge } from "../scripts/support/programs.mjs";
import { inPreparedProject, SetupError } from "../scripts/support/project.mjs";

await inPreparedProject(new URL("..", import.meta.url), () => {
  const [format, ...tests] = process.argv.slice(2);
  if (!["files", "reftable"].includes(format)) throw new SetupError("Name a ref format: files or reftable.");
  const PATH = installFromCondaForge("git") + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, CHECKPOINT_REF_FORMAT: format };
  console.log(`${execFileSync("git", ["--version"], { env }).toString().trim()}, with refs in ${format}`);
  const args = ["test/run.mjs", ...(tests.length > 0 ? tests : coreTestsWithGit())];
  process.exit(spawnSync(process.execPath, args, { env, stdio: "inherit" }).status ?? 1);
});

/** A test that makes no repository cannot tell one git from another. */
function coreTestsWithGit() {
  return readdirSync("test/core", { recursive: true })
    .map((name) => join("test/core", name))
    .filter((file) => file.endsWith(".test.ts") && /\/support(?:\/repo)?"/.test(readFileSync(file, "utf8")));
}
