import { devNull } from "node:os";

/** Neither the developer's git configuration nor an agent that runs the tests may change a result. */
export function isolateEnvironment() {
  for (const name of Object.keys(process.env)) {
    if (/^(GIT_|AGENT|AI_AGENT|CODING_AGENT|CLAUDE|CODEX|GEMINI|CURSOR|OPENCODE)/.test(name)) delete process.env[name];
  }
  process.env.GIT_CONFIG_GLOBAL = devNull;
  process.env.GIT_CONFIG_NOSYSTEM = "1";
  if (process.env.CHECKPOINT_REF_FORMAT) process.env.GIT_DEFAULT_REF_FORMAT = process.env.CHECKPOINT_REF_FORMAT;
}

/** An editor started from another's terminal would hand its window to that one, or run as plain Node. */
export function leaveSurroundingEditor() {
  for (const name of Object.keys(process.env)) {
    if (/^(VSCODE_|CODE_SERVER_|ELECTRON_RUN_AS_NODE$)/.test(name)) delete process.env[name];
  }
}
