import { CLI } from "../support/cli";
import { temporaryFolder } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";

export default async function measure(): Promise<Figure[]> {
  const cwd = temporaryFolder();
  const command = "cd src && npm test -- --run 2>&1 | tail -20; git commit -am 'Stop using rm -rf'";
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd, tool_name: "Bash", tool_input: { command } };
  const input = JSON.stringify(event);
  const { hook, node } = await medians(
    {
      hook: () => runProgram(cwd, [process.execPath, CLI, "hook", "claude-code"], { input }),
      node: () => runProgram(cwd, [process.execPath, "-e", "0"]),
    },
    61,
  );
  const baseline = { name: "bare node", value: node };
  return [{ name: "A hook on an ordinary command", value: hook, baseline, target: { atMost: 1.5 } }];
}
