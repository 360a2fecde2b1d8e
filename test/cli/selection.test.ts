import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { throwawayHome } from "../support/agents";
import { checkpoint } from "../support/cli";
import { connect } from "../support/mcp";
import { TestRepo, temporaryFolder } from "../support/repo";
import { SITUATIONS, STARTING_FILES, stepsIn, titleOf } from "../support/selection-table";

const { env: home } = throwawayHome();

function runIn(repo: TestRepo, args: string[], { session, input }: { session?: string; input?: string } = {}) {
  return checkpoint(repo.root, args, { input, env: { ...home, CHECKPOINT_SESSION: session } });
}

// The editor's side of this table is in test/editor/selection.test.ts.
test.each(SITUATIONS)("the command line, the MCP server and the hook agree when $name", async ({ arrange, meant }) => {
  const repo = TestRepo.create(STARTING_FILES);
  const run = async (args, given) => expect(runIn(repo, args, given)).toMatchObject({ status: 0 });
  await arrange(stepsIn(repo, run), repo);
  const listed = runIn(repo, ["list", "--json"]).json;
  const named = (id?: string) => listed.filter((each) => each.id === id).map(titleOf)[0] ?? null;
  const branch = repo.git("branch", "--show-current");
  const { call } = await connect(repo.root);

  for (const [asker, wanted] of Object.entries(meant)) {
    const session = asker === "person" ? undefined : asker;
    const cli = (args: string[], where = repo) => runIn(where, [...args, "--json"], { session }).json;
    const mcp = async (tool: string, args = {}) => (await call(tool, { ...args, session })).data;
    // Another branch's checkpoint may be shown to a reader, marked as such, but it is not the one meant.
    const shown = (json) => (json.branch === branch ? named(json.id) : null);
    const event = { hook_event_name: "SessionStart", session_id: session, cwd: repo.root };
    const reply = runIn(repo, ["hook", "codex"], { input: JSON.stringify(event) }).json;

    const read = {
      resume: shown(cli(["resume"])),
      check: shown(cli(["check"])),
      mcpResume: shown(await mcp("resume")),
      mcpCheck: shown(await mcp("check")),
      hook: named(/checkpoint show (\S+)/.exec(reply.hookSpecificOutput.additionalContext)?.[1]),
    };
    const change = {
      restore: named(cli(["restore", "--dry-run"]).id),
      mcpRestore: named((await mcp("restore")).id),
    };
    const rewrite = {
      update: named(cli(["update"], copyOf(repo)).id),
      mcpUpdate: named((await (await connect(copyOf(repo).root)).call("update", { session })).data.id),
    };
    expect({ asker, read, change, rewrite }).toEqual({
      asker,
      read: allAre(read, wanted.read),
      change: allAre(change, wanted["change-files"]),
      rewrite: allAre(rewrite, wanted["rewrite-note"]),
    });
  }
});

function copyOf(repo: TestRepo) {
  const copy = new TestRepo(temporaryFolder());
  cpSync(repo.root, copy.root, { recursive: true, preserveTimestamps: true });
  return copy;
}

function allAre(answers: object, title: string | null) {
  return Object.fromEntries(Object.keys(answers).map((face) => [face, title]));
}
