import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { connect } from "../support/mcp";
import { TestRepo } from "../support/repo";

test("an update closes and replaces items, and lists a check without running it", async () => {
  const repo = TestRepo.create({ "mark.js": 'require("fs").writeFileSync("ran", "");' });
  const { call } = await connect(repo.root);
  await call("save", { next: ["Write it", "Ship it"], open: ["Why?"], decisions: ["Cents"], run: ["node mark.js"] });
  await call("update", { done: ["write"], open: [], decisions: [], replace: ["decisions"], blocked: "Review" });
  expect(checkpoint(repo.root, ["show", "--json"]).json).toMatchObject({
    nextStep: "Ship it",
    open: expect.arrayContaining(["Why?"]),
    decisions: [],
    blocked: "Review",
    checks: [{ command: "node mark.js", status: "outdated" }],
  });
  expect([checkpoint(repo.root, ["verify"]).status, repo.exists("ran")]).toEqual([2, false]);
});
