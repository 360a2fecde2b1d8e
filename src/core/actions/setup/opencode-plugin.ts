import { OWN_FOLDER } from "../../base/files/home";
import { HOOKS } from "../agents/event-names";
import type { HooksPart } from "./model";
import { ownFile } from "./own-file";

/** opencode has no command hooks. This module runs inside it, and hands its events to `checkpoint hook opencode`. */
const OPENCODE_PLUGIN = `import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const BIN = join(homedir(), "${OWN_FOLDER}", "bin");
const SHELL_TOOL = /^(?:bash|shell)$/;
const EDIT_TOOL = /^(?:edit|multiedit|write|patch|apply_patch)$/;

// It never rejects, since an error here would block opencode's tool.
function hook(event) {
  return new Promise((resolve) => {
    // On Windows a bare name would be looked for in the project first.
    const [command, env] =
      process.platform === "win32"
        ? ['"' + join(BIN, "checkpoint.cmd") + '" hook opencode', process.env]
        : ["checkpoint hook opencode", { ...process.env, PATH: process.env.PATH + delimiter + BIN }];
    const child = spawn(command, { env, shell: true, windowsHide: true, timeout: 30000, stdio: ["pipe", "pipe", "ignore"] });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
    child.on("error", () => resolve("{}")).on("close", () => resolve(output));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then((output) => JSON.parse(output))
    .catch(() => ({}));
}

// What opencode 1 and 2 have in common. To both a subagent is a session of its own; to Checkpoint it is its parent's.
function follow(cwd, warn) {
  const parents = new Map();
  const briefings = new Map();
  const remarks = new Map();
  const running = new Set();
  const queues = new Map();
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);
  // One at a time for each session, as opencode does not wait for the end of a turn before it takes a prompt.
  const send = (name, id, more) => {
    const event = { hook_event_name: name, session_id: rootOf(id), cwd, ...(parents.has(id) && { agent_id: id }), ...more };
    const answer = Promise.resolve(queues.get(id)).then(() => hook(event));
    queues.set(id, answer);
    return answer.then(({ systemMessage, hookSpecificOutput }) => {
      if (systemMessage) warn(systemMessage);
      return hookSpecificOutput?.additionalContext;
    });
  };
  // The system prompt is built for every request, so a briefing is kept until the next compaction.
  const briefing = (id) => {
    if (!briefings.has(id)) briefings.set(id, send(parents.has(id) ? "SubagentStart" : "SessionStart", id));
    return briefings.get(id);
  };
  const remark = (id, text) => text && remarks.set(id, [...(remarks.get(id) ?? []), text]);
  return {
    rootOf,
    created: (id, parent) => parent && parents.set(id, parent),
    context: async (id) => [await briefing(id), ...(remarks.get(id) ?? [])].filter(Boolean),
    async prompted(id, prompt) {
      if (parents.has(id)) return;
      await briefing(id);
      // A prompt that is typed during a turn joins it.
      if (running.has(id)) return;
      running.add(id);
      remarks.delete(id);
      remark(id, await send("UserPromptSubmit", id, { prompt }));
    },
    async beforeTool(id, tool, input) {
      if (SHELL_TOOL.test(tool)) remark(id, await send("PreToolUse", id, { tool_name: tool, tool_input: input }));
    },
    async afterTool(id, tool, input) {
      if (EDIT_TOOL.test(tool)) await send("PostToolUse", id, { tool_name: tool, tool_input: input });
    },
    compacting: (id) => send("PreCompact", id),
    compacted: (id) => briefings.delete(id),
    async stopped(id) {
      running.delete(id);
      if (!parents.has(id)) await send("Stop", id);
    },
  };
}

// For opencode 1.
export const CheckpointPlugin = async ({ directory, client }) => {
  const toast = async (message) => client.tui.showToast({ body: { message, variant: "warning" } });
  const sessions = follow(directory, (message) => toast(message).catch(() => {}));
  return {
    "chat.message": ({ sessionID }, { parts }) =>
      sessions.prompted(sessionID, parts.find((part) => part.type === "text" && !part.synthetic)?.text),
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (sessionID && !/^You are a title generator/.test(system[0])) system.push(...(await sessions.context(sessionID)));
    },
    "experimental.session.compacting": async ({ sessionID }) => void (await sessions.compacting(sessionID)),
    "tool.execute.before": ({ sessionID, tool }, { args }) => sessions.beforeTool(sessionID, tool, args),
    "tool.execute.after": ({ sessionID, tool, args }) => sessions.afterTool(sessionID, tool, args),
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.CHECKPOINT_SESSION = sessions.rootOf(sessionID);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" || type === "session.updated") sessions.created(properties.info.id, properties.info.parentID);
      if (type === "session.compacted") sessions.compacted(properties.sessionID);
      if (type === "session.idle") await sessions.stopped(properties.sessionID);
    },
  };
};

// For opencode 2.
async function setup({ location, session, tool, event }) {
  const sessions = follow(location.directory, () => {});
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    // The event that names a subagent's parent comes only after its prompt.
    sessions.created(sessionID, await session.get({ sessionID }).then(({ parentID }) => parentID, () => undefined));
    await sessions.prompted(sessionID, prompt.text);
  });
  await session.hook("context", async ({ sessionID, system }) => {
    for (const text of await sessions.context(sessionID)) system.push({ type: "text", text });
  });
  await session.hook("compaction", async ({ sessionID }) => {
    await sessions.compacting(sessionID);
    sessions.compacted(sessionID);
  });
  await session.hook("experimental.idle", ({ sessionID }) => sessions.stopped(sessionID));
  await tool.hook("execute.before", (call) => sessions.beforeTool(call.sessionID, call.tool, call.input));
  await tool.hook("execute.after", (call) => sessions.afterTool(call.sessionID, call.tool, call.input));
  const unloaded = new AbortController();
  const listen = async () => {
    for await (const { type, data } of event.subscribe({ signal: unloaded.signal })) {
      // A turn that fails or is interrupted never becomes idle.
      if (/^session\\.execution\\.(?:failed|interrupted)$/.test(type)) void sessions.stopped(data.sessionID);
    }
  };
  listen().catch(() => {});
  return () => unloaded.abort();
}

export default { id: "checkpoint", server: CheckpointPlugin, setup };
`;

export function opencodePlugin(path: string): HooksPart {
  return {
    ...ownFile(path, "a plugin that runs checkpoint hook opencode", OPENCODE_PLUGIN),
    events: (text) => HOOKS.opencode.map(({ name }) => name).filter((name) => text?.includes(`"${name}"`)),
  };
}
