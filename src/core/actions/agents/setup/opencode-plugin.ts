import { OWN_FOLDER } from "../../../base/files/home";
import { HOOKS } from "../event-names";
import type { HooksPart } from "./model";
import { ownFile } from "./own-file";

/** opencode has no command hooks. This module runs inside it, and hands its events to `checkpoint hook opencode`. */
const OPENCODE_PLUGIN = `import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

// Resolves to the context to add, if any. It never rejects, since an error here would block opencode's tool.
function hook(event) {
  return new Promise((resolve) => {
    const name = Object.keys(process.env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
    const env = { ...process.env, [name]: process.env[name] + delimiter + join(homedir(), "${OWN_FOLDER}", "bin") };
    const options = { env, shell: true, windowsHide: true, timeout: 30000, stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn("checkpoint hook opencode", options);
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
    child.on("error", () => resolve("{}")).on("close", () => resolve(output));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then((output) => JSON.parse(output).hookSpecificOutput?.additionalContext)
    .catch(() => undefined);
}

export const CheckpointPlugin = async ({ directory }) => {
  const send = (name, session, more) => hook({ hook_event_name: name, session_id: session, cwd: directory, ...more });
  // The system prompt is built for every request, so a session's briefing is kept until its next compaction.
  const briefings = new Map();
  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      if (!briefings.has(sessionID)) briefings.set(sessionID, send("SessionStart", sessionID));
      const briefing = await briefings.get(sessionID);
      if (briefing) output.system.push(briefing);
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await send("PreCompact", sessionID);
    },
    "tool.execute.before": async ({ tool, sessionID }, output) => {
      if (tool === "bash") await send("PreToolUse", sessionID, { tool_name: tool, tool_input: output.args });
    },
    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.CHECKPOINT_SESSION = sessionID;
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") briefings.delete(event.properties?.sessionID);
      if (event.type === "session.idle") await send("Stop", event.properties?.sessionID);
    },
  };
};
`;

export function opencodePlugin(path: string): HooksPart {
  return {
    ...ownFile(path, "a plugin that runs checkpoint hook opencode", OPENCODE_PLUGIN),
    events: (text) => HOOKS.opencode.map(({ name }) => name).filter((name) => text?.includes(`"${name}"`)),
  };
}
