#!/usr/bin/env node
// A hook runs before each of an agent's shell commands, so it must not pay for loading the whole program.
const args = process.argv.slice(2);
const isHook = args[0] === "hook" && !args.includes("--help") && !args.includes("-h");

if (isHook) void import("./hook").then(({ runHook }) => runHook(args.slice(1)));
else void import("./program").then(({ runProgram }) => runProgram(args));
