import { expect, test } from "vitest";
import { connect } from "../support/mcp";
import { TestRepo } from "../support/repo";

test("undo is a plan until confirmed, plans again after a change, and redoes", async () => {
  const repo = TestRepo.create({ a: "0" }).write({ a: "saved" });
  const { call } = await connect(repo.root);
  expect(await call("undo")).toMatchObject({ isError: true, text: expect.stringContaining("no restore") });
  await call("save", { title: "Routing" });
  repo.write({ a: "later" });
  await call("restore", { confirm: true });
  expect((await call("undo")).text).toMatch(/This undoes the restore of .*routing.*overwrite {2}a\n.*only the plan/s);
  repo.write({ a: "edited since" });
  expect((await call("undo", { confirm: true })).data).toMatchObject({ applied: false });
  expect((await call("undo", { confirm: true })).data).toMatchObject({ applied: true, overwritten: ["a"] });
  expect(repo.read("a")).toBe("later");
  await call("undo", { confirm: true });
  expect(repo.read("a")).toBe("edited since");
});
