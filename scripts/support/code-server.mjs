import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { SetupError } from "./project.mjs";

const START_DEADLINE = 120_000;
const STOP_DEADLINE = 3_000;
// However this process ends, the pipe on descriptor 3 closes, and the shell then kills the server's whole group.
const DIE_WITH_PARENT = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
const SERVING_FLAGS = [
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-getting-started-override",
  "--disable-proxy",
  "--ignore-last-opened",
];

/** Serves the editor on a free port of 127.0.0.1, behind `password` if there is one. */
export async function startCodeServer(editor, profile, { vsix, password, trusted = true, env }) {
  const config = profile.path("config.yaml");
  writeFileSync(config, password ? `auth: password\npassword: "${password}"\n` : "auth: none\n", { mode: 0o600 });
  const [program, ...script] = commandOf(editor);
  const args = [...script, "--config", config, ...profile.arguments];
  const { PASSWORD, HASHED_PASSWORD, PORT, ...inherited } = process.env;
  const options = { env: { ...inherited, XDG_DATA_HOME: profile.path("xdg"), EXTENSIONS_GALLERY: "{}", ...env } };
  if (vsix) execFileSync(program, [...args, "--install-extension", vsix], { ...options, stdio: "pipe" });

  args.push("--bind-addr", "127.0.0.1:0", ...SERVING_FLAGS, ...(trusted ? ["--disable-workspace-trust"] : []));
  // In a process group of its own, because its children outlive a signal sent to it alone.
  const child = spawn("sh", ["-c", DIE_WITH_PARENT, "sh", program, ...args], {
    ...options,
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  const stop = async () => {
    signalGroup(child, "SIGTERM");
    await Promise.race([exited, delay(STOP_DEADLINE, null, { ref: false })]);
    signalGroup(child, "SIGKILL");
  };
  try {
    return { address: await listeningAddress(child), exited, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The page that opens a folder, a `.code-workspace` file or an empty window. `payload` holds editor arguments. */
export function windowUrl(address, target, payload = []) {
  const query = [
    target ? [target.endsWith(".code-workspace") ? "workspace" : "folder", target] : ["ew", "true"],
    ...(payload.length > 0 ? [["payload", JSON.stringify(payload)]] : []),
  ];
  return `http://${address}/?${query.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&")}`;
}

// conda-forge's launcher splits its arguments at spaces and takes any `node` from the PATH, so it is bypassed.
function commandOf({ path }) {
  const command = [resolve(path, "../node"), resolve(path, "../../share/code-server/out/node/entry.js")];
  return command.every((part) => existsSync(part)) ? command : [path];
}

function listeningAddress(child) {
  return new Promise((resolve, reject) => {
    let output = "";
    const fail = (why) => reject(new SetupError(`code-server ${why}.\n${output}`));
    const read = (chunk) => {
      output += chunk;
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.on("error", (error) => fail(`did not start: ${error.message}`));
    child.on("exit", () => fail("stopped before it listened"));
    setTimeout(() => fail("did not listen in time"), START_DEADLINE).unref();
  });
}

function signalGroup(child, signal) {
  try {
    if (child.pid) process.kill(-child.pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (error.code !== "ESRCH" && error.code !== "EPERM") throw error;
  }
}
