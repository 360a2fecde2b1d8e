// Preloaded into the command line, this kills it at the Nth thing that it does to the repository.
const childProcess = require("node:child_process");
const fs = require("node:fs");

let remaining = Number(process.env.KILL_AT_STEP);

function step() {
  if (--remaining === 0) process.kill(process.pid, "SIGKILL");
}

function watch(owner, name, isStep) {
  const original = owner[name];
  owner[name] = function (...args) {
    if (isStep(...args)) step();
    return original.apply(this, args);
  };
}

const isInRepository = (...paths) =>
  paths.some((path) => typeof path === "string" && path.startsWith(process.cwd()) && !/staging-[^/]*\/./.test(path));
for (const name of ["rename", "link", "unlink", "rmdir", "mkdir", "rm"]) {
  watch(fs.promises, name, (from, to) => isInRepository(from) || isInRepository(to));
}
watch(fs, "rename", isInRepository);
watch(fs, "writeFileSync", isInRepository);

// Both before a git that writes starts, and while it waits for its input.
const spawn = childProcess.spawn;
childProcess.spawn = function (command, args, options) {
  const writers = ["fast-import", "update-index", "update-ref", "add", "index-pack"];
  const writes = (writers.includes(args[0]) || args.includes("push")) && !options.env.GIT_INDEX_FILE;
  if (writes) step();
  // Each git shares our standard output, so the test can tell when the last orphan has ended.
  const child = spawn.call(this, command, args, { ...options, stdio: ["pipe", "pipe", "pipe", 1] });
  if (writes) step();
  return child;
};
