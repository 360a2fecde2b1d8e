import { afterEach, describe, expect, test, vi } from "vitest";
import { createDemo, DEMO_TITLES } from "../../scripts/support/demo";
import { findEditor } from "../../scripts/support/programs.mjs";
import { packagesAreInstalled } from "../../scripts/support/project.mjs";
import { isMet } from "../bench/support/figure";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

afterEach(() => vi.unstubAllEnvs());

test("the demo repository has a fresh, a drifted and a stale checkpoint", () => {
  const listed = checkpoint(createDemo().root, ["list", "--json"]).json;
  const verdicts = listed.map(({ title, freshness }) => [freshness.verdict, title]);
  expect(verdicts).toEqual(expect.arrayContaining(Object.entries(DEMO_TITLES)));
});

describe("packages are installed again", () => {
  const packages = { "": {}, "node_modules/a": { version: "2.0.0" }, "node_modules/b": { optional: true } };

  test.each([
    ["when one is missing", {}, false],
    ["when one has another version", { "node_modules/a/package.json": '{ "version": "1.0.0" }' }, false],
    ["only then", { "node_modules/a/package.json": '{ "version": "2.0.0" }' }, true],
  ])("%s", (_, files, installed) => {
    const project = new TestRepo().write({ "package-lock.json": JSON.stringify({ packages }), ...files });
    expect(packagesAreInstalled(project.root)).toBe(installed);
  });
});

test("an editor override that names nothing is an error, not a reason to use another", async () => {
  vi.stubEnv("CHECKPOINT_EDITOR", new TestRepo().path("code"));
  await expect(findEditor()).rejects.toThrow(/CHECKPOINT_EDITOR names .*code, which does not exist/);
});

test.each([
  [{ value: 125, baseline: { name: "", value: 100 }, target: { atMost: 1.25 } }, true],
  [{ value: 126, baseline: { name: "", value: 100 }, target: { atMost: 1.25 } }, false],
  [{ value: 10, baseline: { name: "", value: 100 }, target: { timesFaster: 10 } }, true],
  [{ value: 11, baseline: { name: "", value: 100 }, target: { timesFaster: 10 } }, false],
  [{ value: 301, target: { atMost: 300 } }, false],
  [{ value: Number.NaN, target: { atMost: 300 } }, false],
  [{ value: 1 }, null],
])("a benchmark's figure %j meets its target: %s", (figure, met) => {
  expect(isMet({ name: "", ...figure })).toBe(met);
});
