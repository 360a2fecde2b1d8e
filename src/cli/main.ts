#!/usr/bin/env node
// Hooks and the commands that only read are run most often, so each kind loads a bundle with no more than it needs.
const args = process.argv.slice(2);
const isHook = args[0] === "hook" && !args.includes("--help") && !args.includes("-h");
const onlyReads = ["list", "show", "resume", "check"].includes(args[0] ?? "");

if (isHook) void import("./hook").then(({ runHook }) => runHook(args.slice(1)));
else if (onlyReads) void loadReading().then(({ runReading }) => runReading(args));
else void import("./everything").then(({ runAnyCommand }) => runAnyCommand(args));

async function loadReading(): Promise<typeof import("./reading")> {
  const { compileBundle, readCodeCache } = await import("../core/base/files/code-cache");
  const cache = readCodeCache(__dirname);
  if (!cache) return import("./reading");
  const loaded = { exports: {} as typeof import("./reading") };
  compileBundle(cache).runInThisContext()(loaded, require);
  return loaded.exports;
}
