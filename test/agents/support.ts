import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

export const MODULES = resolve(".cache/agents/node_modules");
const SYSTEM = `${process.platform}-${process.arch}`;

// Install scripts are off, so the native programs are taken from their own packages.
export const PROGRAMS = {
  claude: [join(MODULES, `@anthropic-ai/claude-code-${SYSTEM}`, "claude")],
  codex: [process.execPath, join(MODULES, "@openai/codex/bin/codex.js")],
  gemini: [process.execPath, join(MODULES, "@google/gemini-cli/bundle/gemini.js")],
  opencode: [`${SYSTEM}-baseline`, SYSTEM]
    .map((build) => join(MODULES, `opencode-${build}/bin/opencode`))
    .filter(existsSync)
    .slice(0, 1),
  opencode2: [`${SYSTEM}-baseline`, SYSTEM]
    .map((build) => join(MODULES, `@opencode/cli-${build}/bin/opencode`))
    .filter(existsSync)
    .slice(0, 1),
};

/** A repository with one checkpoint, and an agent set up for it in a home of its own, signed out. */
export function setUp(agent: string, scope: string) {
  const repo = TestRepo.create({ "src/a.ts": "a\n" });
  const home = new TestRepo();
  // Built from nothing, so that no key or setting of the developer's reaches an agent.
  const env = {
    HOME: home.root,
    PATH: [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    TMPDIR: temporaryFolder(),
    SHELL: "/bin/sh",
    NO_COLOR: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    PWD: repo.root,
    DO_NOT_TRACK: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    npm_config_offline: "true",
  };
  const ours = (...args: string[]) => checkpoint(repo.root, args, { env: { ...env, XDG_CONFIG_HOME: "" } });
  const install = (...more: string[]) =>
    ours("setup", agent, "--yes", ...(scope === "user" ? ["--user"] : []), ...more);
  install();
  ours("save", "Routing", "--next", "Try staging");

  const run = (name: keyof typeof PROGRAMS, ...args: string[]) => {
    const [program, ...first] = PROGRAMS[name];
    const { stdout, stderr, error } = spawnSync(program, [...first, ...args], {
      cwd: repo.root,
      env,
      input: "",
      timeout: 90_000,
    });
    if (error) throw error;
    return `${stdout}${stderr}`;
  };

  /** Codex's app server, which speaks JSON, a message to a line. */
  const codexServer = async () => {
    const [program, ...first] = PROGRAMS.codex;
    const child = spawn(program, [...first, "app-server"], { cwd: repo.root, env, stdio: ["pipe", "pipe", "ignore"] });
    onTestFinished(() => void child.kill());
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    let id = 0;
    const ask = async (method: string, params: object) => {
      child.stdin.write(`${JSON.stringify({ id: ++id, method, params })}\n`);
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const message = JSON.parse(line.value);
        if (message.id !== id || message.method) continue;
        if (message.error) throw new Error(`${method}: ${message.error.message}`);
        return message.result;
      }
      throw new Error(`Codex ended before it answered ${method}.`);
    };
    await ask("initialize", { clientInfo: { name: "test", version: "1" }, capabilities: { experimentalApi: true } });
    child.stdin.write('{"method":"initialized"}\n');
    return ask;
  };
  return { repo, home, env, ours, run, codexServer, remove: () => install("--remove") };
}

export function trustInCodex(home: TestRepo, repo: TestRepo) {
  mkdirSync(home.path(".codex"), { recursive: true });
  const settings = `\n[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\ndaemon_auto_start = false\ndaemon_updates = false\n[projects."${repo.root}"]\ntrust_level = "trusted"\n`;
  appendFileSync(home.path(".codex/config.toml"), settings);
}

/** On finding a plugin, opencode 1 installs this package beside it, unless a lock file says that it is there. */
export function supplyPluginPackage(home: TestRepo, repo: TestRepo) {
  for (const [base, folder] of [
    [repo, ".opencode"],
    [home, ".config/opencode"],
  ] as const) {
    const dependencies = { "@opencode-ai/plugin": "*" };
    base.write({
      [`${folder}/package.json`]: JSON.stringify({ dependencies }),
      [`${folder}/package-lock.json`]: JSON.stringify({ packages: { "": { dependencies } } }),
    });
    symlinkSync(MODULES, base.path(`${folder}/node_modules`));
  }
}
