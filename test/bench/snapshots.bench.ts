import { copyFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { saveCheckpoint } from "../../src/core/actions/save/save";
import { openProject } from "../../src/core/project/project";
import { CLI } from "../support/cli";
import { removeTemporaryFolders, TestRepo, temporaryFolder } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { generatedPath, generatedRepository } from "./support/repositories";

const FILES = 100_000;
const EDITS = 10;
const MEGABYTE = 1024 * 1024;
const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

export default async function measure(): Promise<Figure[]> {
  try {
    return [...(await measureSave()), ...measureMemory()];
  } finally {
    removeTemporaryFolders();
  }
}

async function measureSave(): Promise<Figure[]> {
  const repo = generatedRepository({ files: FILES });
  const project = await openProject(repo.root);
  const git = (...args: string[]) => runProgram(repo.root, ["git", "--no-optional-locks", ...IDENTITY, ...args]);
  let revision = 0;
  const edit = () => {
    const paths = Array.from({ length: EDITS }, (_, index) => generatedPath((index * FILES) / EDITS));
    repo.write(Object.fromEntries(paths.map((path) => [path, `// ${path}, edit ${Date.now()}-${revision++}\n`])));
  };
  const saveNow = async () => {
    const { checkpoint } = await saveCheckpoint(project, { title: "Benchmark" });
    if (!checkpoint.note.state?.snapshot) throw new Error("The save took no snapshot");
  };

  // The shadow repository borrows this one's objects and index, which spares it a first snapshot of every file.
  const shadow = temporaryFolder();
  git("clone", "-q", "--bare", "--shared", ".", shadow);
  const inShadow = (...args: string[]) => git(`--git-dir=${shadow}`, "--work-tree=.", "-c", "gc.auto=0", ...args);
  copyFileSync(repo.path(".git/index"), join(shadow, "index"));
  const commitToShadow = () => {
    inShadow("add", "-A");
    inShadow(
      "update-ref",
      "HEAD",
      inShadow("commit-tree", "-p", "HEAD", "-m", "snapshot", inShadow("write-tree").toString().trim())
        .toString()
        .trim(),
    );
  };

  const times = await medians({
    status: { before: edit, run: () => git("status") },
    save: { before: edit, run: saveNow },
    stash: { before: edit, run: () => git("stash", "create") },
    shadow: { before: edit, run: commitToShadow },
  });
  const sizeBefore = sizeOf(repo.path(".git")) + sizeOf(repo.path(".agents"));
  edit();
  await saveNow();
  const added = sizeOf(repo.path(".git")) + sizeOf(repo.path(".agents")) - sizeBefore;
  const baseline = { name: "git status", value: times.status };
  return [
    { name: "Save in the editor, 10 edits in 100,000 files", value: times.save, baseline, target: { atMost: 1.25 } },
    { name: "The same edits with git stash create", value: times.stash, baseline },
    { name: "The same edits into a shadow repository", value: times.shadow, baseline },
    { name: "Disk space that such a save adds", value: added / 1000, unit: "kB", target: { atMost: 100 } },
  ];
}

/** In whole blocks, as the disk pays for it. */
function sizeOf(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => statSync(join(folder, path)));
  return paths.reduce((sum, stats) => sum + (stats.isFile() ? stats.blocks * 512 : 0), 0);
}

/** The peak of the command line's own process. Git's memory is its own. */
function measureMemory(): Figure[] {
  const probe = new TestRepo().write({
    "probe.cjs": "process.on('exit', () => require('fs').writeSync(1, '\\n' + process.resourceUsage().maxRSS));",
    // A child starts with its parent's peak, so a small process stands between this one and the one that is measured.
    "start.cjs":
      "require('child_process').execFileSync(process.execPath, process.argv.slice(2), { stdio: 'inherit' });",
  });
  const peaksWith = (megabytes: number) => {
    const repo = TestRepo.create({ data: "0" });
    const peakOf = (fill: number, ...args: string[]) => {
      const content = Buffer.alloc(megabytes * MEGABYTE, fill);
      repo.write({ data: content });
      const start = [process.execPath, probe.path("start.cjs"), "--require", probe.path("probe.cjs")];
      const output = runProgram(repo.root, [...start, CLI, ...args]);
      return Number(output.toString().split("\n").at(-1)) / 1024;
    };
    return { save: peakOf(1, "save"), restore: peakOf(2, "restore", "--yes") };
  };
  const [small, large] = [peaksWith(2), peaksWith(150)];
  return (["save", "restore"] as const).map((command) => ({
    name: `Memory to ${command} a file of 150 MB`,
    value: large[command],
    unit: "MB",
    baseline: { name: "a file of 2 MB", value: small[command] },
    target: { atMost: 1.2 },
  }));
}
