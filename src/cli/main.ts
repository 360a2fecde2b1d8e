#!/usr/bin/env node
const args = process.argv.slice(2);
const isHook = args[0] === "hook" && !args.includes("--help") && !args.includes("-h");

// A hook runs before every shell command of an agent, so it loads nothing of the other commands.
if (isHook) void import("./hook").then(({ runHook }) => runHook(args.slice(1)));
else void runCommand();

async function runCommand(): Promise<void> {
  if (args[0] === "save") await (await import("./head-start")).startGit(args);
  await (await import("./program")).runProgram(args);
}
