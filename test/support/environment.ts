import { devNull } from "node:os";
import { afterAll } from "vitest";
import { removeTemporaryFolders } from "./repo";

// Neither the developer's git configuration nor an agent that runs the tests may change a result.
for (const name of Object.keys(process.env)) {
  if (/^(GIT_|AGENT|AI_AGENT|CODING_AGENT|CLAUDE|CODEX|GEMINI|CURSOR|OPENCODE)/.test(name)) delete process.env[name];
}
process.env.GIT_CONFIG_GLOBAL = devNull;
process.env.GIT_CONFIG_NOSYSTEM = "1";

afterAll(removeTemporaryFolders);
