// Runs the agents' real programs, with a scripted model on loopback. They weigh about 2 GB, so `npm test` leaves this out.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { inPreparedProject, npmCommand, runOrFail, toolCommand } from "../../scripts/support/project.mjs";

const PACKAGES = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
  // opencode would fetch this one by itself on finding a plugin.
  "@opencode-ai/plugin": "1.19.3",
  "@opencode/cli": "2.2.5",
  "opencode-ai": "1.19.5",
};

await inPreparedProject(new URL("../..", import.meta.url), () => {
  const cache = resolve(".cache", "agents");
  const [manifest, finished] = [JSON.stringify({ private: true, dependencies: PACKAGES }), join(cache, "installed")];
  if (!existsSync(finished) || readFileSync(finished, "utf8") !== manifest) {
    console.log("Installing the agents…");
    mkdirSync(cache, { recursive: true });
    writeFileSync(join(cache, "package.json"), manifest);
    runOrFail(...npmCommand(["install", "--prefix", cache, "--ignore-scripts", "--no-audit", "--no-fund"]));
    writeFileSync(finished, manifest);
  }
  const args = ["run", "--config", "test/agents/vitest.config.mjs", ...process.argv.slice(2)];
  const [program, words] = toolCommand("vitest", "vitest", args);
  if (process.platform === "linux") runOrFail("unshare", [...onLoopbackAlone(), program, ...words]);
  else runOrFail(program, words);
});

/** The arguments for a network with nothing on it. The user keeps their id, as Codex's sandbox fails for a mapped root. */
function onLoopbackAlone() {
  const isRoot = process.getuid() === 0;
  const asBefore = isRoot ? "" : "setpriv --ambient-caps=-all --inh-caps=-all";
  const script = `PATH="$PATH:/usr/sbin" ip link set lo up && exec ${asBefore} "$@"`;
  return ["--net", ...(isRoot ? [] : ["--map-current-user", "--keep-caps"]), "sh", "-c", script, "sh"];
}
