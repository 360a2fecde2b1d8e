import assert from "node:assert/strict";
import { isAbsolute } from "node:path";
import fc from "fast-check";
import { HOOKS } from "../../src/core/actions/agents/event-names";
import { AGENTS } from "../../src/core/actions/agents/names";
import { readAgentEvent } from "../../src/core/actions/agents/payload";
import { replyFor } from "../../src/core/actions/agents/reply";
import { taskFor } from "../../src/core/actions/hooks/task";
import { quoteForShell } from "../../src/core/base/text/words";

const PIECES = [
  ..."git reset --hard clean -C checkout -- rm -rf cd sh -c eval sudo env xargs find -exec cmd /c Remove-Item".split(
    " ",
  ),
  ..."' \" ` \\ $( $' $ ( ) { } ; && | & < > << <<< 2>&1 # ~ * .. EOF A=1 constructor __proto__".split(" "),
  ...[" ", " ", " ", "\n", "\r\n", "\t", "\0", "\u00a0", "\ufeff", "\ud800"],
];
const commandLine = fc
  .tuple(
    fc.array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ maxLength: 3 })), { size: "+1" }),
    fc.constantFrom("", " "),
  )
  .map(([pieces, between]) => pieces.join(between));

const anything = fc.jsonValue({ maxDepth: 2 });
const mostly = <T>(usual: fc.Arbitrary<T>) =>
  fc.oneof({ arbitrary: usual, weight: 5 }, { arbitrary: anything, weight: 1 });
const eventNames = Object.values(HOOKS).flatMap((hooks) => hooks.map(({ name }) => name));
const payload = fc.record(
  {
    hook_event_name: mostly(fc.constantFrom(...eventNames)),
    session_id: mostly(fc.string()),
    cwd: mostly(fc.string({ unit: "binary" })),
    workspace_roots: mostly(fc.array(mostly(fc.string()))),
    cursor_version: anything,
    tool_name: mostly(fc.constantFrom("Bash", "PowerShell")),
    tool_input: mostly(fc.record({ command: mostly(fc.oneof(commandLine, fc.array(commandLine))), workdir: anything })),
    command: mostly(commandLine),
  },
  { requiredKeys: ["hook_event_name"] },
);

function discardsOf(command: string) {
  const event = readAgentEvent("codex", { hook_event_name: "PreToolUse", tool_input: { command } });
  const task = event && taskFor(event, ".");
  return task?.discards ?? [];
}

export default {
  "any payload is read, and answered with no decision": fc.property(
    fc.constantFrom(...AGENTS),
    mostly(payload),
    (agent, given) => {
      const event = readAgentEvent(agent, given);
      const task = event && taskFor(event, ".");
      assert.match(event?.session ?? "none", /^[\w.:-]+$/);
      assert.ok((task?.folders ?? []).every((folder) => isAbsolute(folder)));
      assert.doesNotMatch(
        JSON.stringify(replyFor(event, { context: "context", warning: "warning" })),
        /decision|permission|continue|followup/i,
      );
    },
  ),

  "nothing after a discarding command hides it": fc.property(commandLine, (rest) => {
    assert.equal(discardsOf(`git reset --hard; ${rest}`)[0]?.label, "git reset --hard");
  }),

  "quoted text neither counts nor hides what follows": fc.property(commandLine, (text) => {
    const labels = discardsOf(`echo ${quoteForShell(text)} && git clean -f`).map(({ label }) => label);
    assert.deepEqual(labels, ["git clean -f"]);
  }),
};
