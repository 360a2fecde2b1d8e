import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";
import { CARRIER_FOR, inCarrierFor, inDescribe, inPrefixOf, ROUTER, withRouter } from "../support/router";

const run = (repo: TestRepo, ...args: string[]) => checkpoint(repo.root, args);
const json = (repo: TestRepo, ...args: string[]) => run(repo, ...args, "--json").json;
const briefing = (repo: TestRepo, ...args: string[]) => run(repo, "resume", ...args).stdout;
const hook = (repo: TestRepo, event: object) =>
  checkpoint(repo.root, ["hook", "claude-code"], {
    input: JSON.stringify({ session_id: "s", cwd: repo.root, ...event }),
  }).stdout;
const atStart = (repo: TestRepo) =>
  JSON.parse(hook(repo, { hook_event_name: "SessionStart", source: "startup" })).hookSpecificOutput.additionalContext;

test("names the regions that changed, and puts their commits first, with the change", () => {
  const repo = withRouter();
  run(repo, "save", "Routing", "--next", "Return null at src/router.ts:10-11");
  const cause = repo.commit("Fall back to the post", { "src/router.ts": inCarrierFor(ROUTER, "post") });
  repo.commit("Check the digits", { "src/router.ts": inPrefixOf(repo.read("src/router.ts")) });
  for (let n = 0; n < 6; n++) repo.commit(`Docs ${n}`, { "README.md": `${n}` });
  const text = briefing(repo);
  expect(text).toContain("In src/router.ts, carrierFor changed.");
  expect(text).toContain("Next step: > Return null at src/router.ts:12-13");
  expect(text).toContain(
    [
      "Commits that touched this work:",
      `  ${cause.slice(0, 7)} Fall back to the post (carrierFor)`,
      "  - return found ?? carriers[0];",
      "  + return found ?? post;",
      "Other commits:",
    ].join("\n"),
  );
});

test("gives a step's place in the file that its function moved to, and an update writes it down", () => {
  const repo = withRouter();
  run(repo, "save", "Routing", "--next", "Return null at src/router.ts:11");
  repo.commit("Split", { "src/router.ts": ROUTER.replace(CARRIER_FOR, ""), "src/find.ts": `\n${CARRIER_FOR}\n` });
  expect(briefing(repo)).toMatch(/Return null at src\/find.ts:5\n[\s\S]*carrierFor moved to src\/find.ts/);
  expect(json(repo, "update").nextStep).toBe("Return null at src/find.ts:5");
});

test("show, check and resume list a file's regions, changed or not", () => {
  const repo = withRouter();
  run(repo, "save", "Routing", "--file", "src/router.ts:9");
  const regions = [{ name: "carrierFor", line: 8, change: "unchanged", movedTo: null }];
  for (const { freshness } of [json(repo, "show"), json(repo, "check"), json(repo, "resume")])
    expect(freshness.files).toEqual([{ path: "src/router.ts", change: "unchanged", renamedTo: null, regions }]);
});

test("shows the checks and what the work waits for", () => {
  const repo = withRouter();
  run(repo, "save", "Routing", "--run", "git diff --quiet", "--blocked", "the carriers' list");
  expect(briefing(repo)).toMatch(/^Blocked: > the carriers' list$[\s\S]*^Checks: passed > git diff --quiet$/m);
  repo.write({ "README.md": "Changed\n" });
  expect(run(repo, "check").stdout).toContain("Check: git diff --quiet (outdated, last passed)");
  expect(json(repo, "show")).toMatchObject({ blocked: "the carriers' list", checks: [{ status: "outdated" }] });
});

test("offers Finish for a branch that was squashed in", () => {
  const repo = withRouter();
  repo.git("switch", "-qc", "routing");
  repo.commit("Return null", { "src/router.ts": inCarrierFor() });
  const { id } = json(repo, "save", "Routing", "--file", "src/router.ts:9");
  repo.git("switch", "-q", "main");
  repo.git("merge", "-q", "--squash", "routing");
  repo.commit("Routing");
  expect(briefing(repo, id)).toMatch(new RegExp(`^Verdict: drifted \\(landed in main[^]*checkpoint finish ${id}`));
});

describe("a hook's briefing", () => {
  test("mentions paused work, also on a branch with no checkpoint", () => {
    const repo = withRouter().write({ "src/router.ts": inCarrierFor() });
    run(repo, "pause", "Routing", "--yes");
    repo.git("switch", "-qc", "hotfix");
    expect(atStart(repo)).toContain('Paused work: "Routing", on main');
    run(repo, "save", "Hotfix");
    expect(atStart(repo)).toMatch(/"Hotfix"[\s\S]*Paused work: "Routing", on main/);
  });

  test("mentions paused work that many newer checkpoints have buried", () => {
    const repo = withRouter().write({ "src/router.ts": inCarrierFor() });
    run(repo, "pause", "Routing", "--yes");
    repo.git("switch", "-qc", "hotfix");
    const note = repo.read(JSON.parse(run(repo, "save", "Hotfix", "--json").stdout).path);
    for (let copy = 0; copy < 150; copy++) repo.write({ [`.agents/checkpoints/hotfix-${copy}.md`]: note });
    expect(atStart(repo)).toContain('Paused work: "Routing", on main');
  });

  test("has the memories about the files in play, and no others", () => {
    const repo = withRouter();
    for (const [file, decision] of [
      ["src/router.ts", "Prefixes have two letters"],
      ["README.md", "Write in English"],
    ]) {
      run(repo, "save", decision.slice(0, 5), "--file", file, "--decision", decision);
      expect(run(repo, "finish", "--remember", "1", "--yes").status).toBe(0);
    }
    run(repo, "save", "More routing", "--file", "src/router.ts");
    expect(atStart(repo)).toMatch(/Memories about these files: > Decision: Prefixes have two letters/);
    expect(atStart(repo)).not.toContain("English");
  });

  test("offers the newest snapshot of the work that a reset discarded", () => {
    const repo = withRouter().write({ "src/router.ts": inCarrierFor() });
    const older = json(repo, "save", "Routing").id;
    const newest = inDescribe(inCarrierFor());
    repo.write({ "src/router.ts": newest });
    hook(repo, { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git reset --hard" } });
    repo.git("reset", "--hard");
    repo.write({ "README.md": "Something else\n" });
    hook(repo, { hook_event_name: "Stop" });
    const offered = /checkpoint restore (\S+) --keep-edits/.exec(briefing(repo, older))[1];
    expect(atStart(repo)).toContain(`checkpoint restore ${offered} `);
    run(repo, "restore", offered, "--keep-edits", "--yes");
    expect(repo.read("src/router.ts")).toBe(newest);
  });
});

describe("another tool's note", () => {
  const sample = (name: string) => readFileSync(`test/fixtures/notes/${name}.md`, "utf8");

  test("keeps its sub-steps on their own lines", () => {
    const repo = TestRepo.create({
      "src/cart/coupons.ts": "",
      "memory-bank/activeContext.md": sample("27-grouped-steps"),
    });
    expect(briefing(repo)).toMatch(/Coupon rules\S*\n +> +- Refuse a second coupon of the same kind\n +> +- Show/);
  });

  test("is not stale at the commit that brings it with its work, but is at the next", () => {
    const repo = TestRepo.create({ "src/tax/vat.ts": "a();\n", "src/orders/invoice.ts": "a();\n" });
    const [named, note] = [repo.head(), sample("32-with-its-work").replace("{{SHA7}}", repo.head().slice(0, 7))];
    repo.commit("VAT", { "AI_HANDOFF.md": note, "src/tax/vat.ts": "b();\n", "src/orders/invoice.ts": "b();\n" });
    expect(json(repo, "check")).toMatchObject({ baseCommit: named, freshness: { verdict: "drifted" } });
    repo.commit("Later", { "src/tax/vat.ts": "c();\n" });
    expect(json(repo, "check").freshness.verdict).toBe("stale");
  });

  test("in a package is judged by that package's files", () => {
    const files = { "package.json": "{}", "admin/package.json": "{}", "admin/src/main.ts": "" };
    const repo = TestRepo.create({ ...files, "admin/HANDOFF.md": sample("33-package-note").replace(/^Last.*/m, "") });
    repo.commit("Root", { "package.json": "[]" });
    expect(json(repo, "check").freshness.verdict).toBe("drifted");
    repo.commit("Package", { "admin/package.json": "[]" });
    expect(json(repo, "check").freshness.verdict).toBe("stale");
  });

  test("is flagged when it is dated in the future", () => {
    const date = `${new Date().getFullYear() + 2}-01-01`;
    const repo = withRouter().write({ "HANDOFF.md": `# Handoff\n\nDate: ${date}\n\n## Next step\nTune it.\n` });
    expect(briefing(repo)).toContain("dated in the future");
  });
});
