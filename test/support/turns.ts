import { checkpoint } from "./cli";
import type { TestRepo } from "./repo";

/** Sends one of Claude Code's events to the built hook, and gives the reply. */
export function sendHook(repo: TestRepo, name: string, fields = {}) {
  const input = JSON.stringify({ hook_event_name: name, session_id: "s1", cwd: repo.root, ...fields });
  return checkpoint(repo.root, ["hook", "claude-code"], { input }).json;
}

export function playTurn(repo: TestRepo, prompt: string, files: Parameters<TestRepo["write"]>[0], fields = {}) {
  sendHook(repo, "UserPromptSubmit", { prompt, ...fields });
  repo.write(files);
  sendHook(repo, "Stop", fields);
}
