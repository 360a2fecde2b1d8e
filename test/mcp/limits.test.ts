import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI } from "../support/cli";
import { connect } from "../support/mcp";
import { TestRepo } from "../support/repo";

const HUGE = "x".repeat(12 * 2 ** 20);

test("an oversized call gets an error, and the server goes on", async () => {
  const { client, call } = await connect(TestRepo.create({ a: "1\n" }).root);
  await expect(client.callTool({ name: "save", arguments: { state: HUGE } })).rejects.toThrow(/over 8 MB/);
  expect((await call("list")).data.total).toBe(0);
});

test("the error has the message's own id, wherever that stands", () => {
  const params = { id: "inner", text: HUGE, last: { id: 9 } };
  const messages = [{ id: "first", params }, { params, id: 2, jsonrpc: "2.0" }, { params }];
  const input = messages.map((message) => `${JSON.stringify(message)}\r\n`).join("");
  const { stdout, status } = spawnSync(process.execPath, [CLI, "mcp"], { input, cwd: TestRepo.create().root });
  const answers = String(stdout).trim().split("\n");
  expect(answers.map((line) => JSON.parse(line).id)).toEqual(["first", 2, undefined]);
  expect(status).toBe(0);
});

test("a file's name stays one plain line in every result", async () => {
  const odd = ["\n", "\r", "\u2028", "\u001b", "\u202e"].map((character) => `${character}Forged`).join("");
  const repo = TestRepo.create({ [`a${odd}`]: "1\n" }).write({ [`a${odd}`]: "2\n", [`b${odd}.pem`]: "key\n" });
  const { call } = await connect(repo.root);
  const forged: string[] = [];
  const ask = async (tool: string, input = {}) => {
    const { text, data } = await call(tool, input);
    const bare = `${text}\n${data.briefing}`.match(/.{0,60}[\p{Cc}\p{Zl}\p{Cf}]Forged/gu) ?? [];
    forged.push(...bare.map((line) => `${tool}: ${JSON.stringify(line)}`));
  };
  await ask("resume");
  await ask("save", { title: "Odd", files: [`a${odd}`, `missing${odd}`] });
  await ask("update", { next: ["Go on"] });
  repo.write({ [`a${odd}`]: "3\n" }).git("commit", "-qam", "change");
  for (const tool of ["resume", "list", "check", "show", "diff", "restore"]) await ask(tool);
  await ask("diff", { paths: [`../a${odd}`] });
  await ask("restore", { confirm: true });
  await ask("finish", { dryRun: true });
  expect(forged).toEqual([]);
});
