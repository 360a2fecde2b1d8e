import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

const FILES = {
  "check.js": 'console.log("ran"); process.exit(Number(require("fs").readFileSync("code.txt", "utf8")));\n',
  "mark.js": 'require("fs").writeFileSync("ran.log", "");\n',
  "code.txt": "0",
  ".gitignore": "*.log\n",
};
const start = () => {
  const repo = TestRepo.create(FILES);
  const run = (...args: string[]) => checkpoint(repo.root, args);
  return { repo, run, statuses: () => run("show", "--json").json.checks.map(({ status }) => status) };
};

test("a result holds for the code that it ran on, and verify renews it", () => {
  const { repo, run, statuses } = start();
  const saved = run("save", "Cart", "--run", "node check.js", "--json");
  expect(saved.json.checks).toMatchObject([{ command: "node check.js", status: "passed", output: "ran" }]);
  expect(saved.stderr).toContain("ran");
  repo.write({ "ignored.log": "x" }).commit("nothing but a commit");
  expect(statuses()).toEqual(["passed"]);
  repo.write({ "code.txt": "3" });
  expect(statuses()).toEqual(["outdated"]);
  const verified = run("verify", "--json");
  expect([verified.status, verified.json.checks[0]]).toMatchObject([1, { status: "failed", exitCode: 3 }]);
  expect(run("resume").stdout).toMatch(/node check\.js.*failed|failed.*node check\.js/);
  expect(run("validate").status).toBe(0);
});

test("the next save of the task has its checks, until they are replaced", () => {
  const { run, statuses } = start();
  run("save", "Cart", "--run", "node check.js");
  run("save");
  expect(statuses()).toEqual(["passed"]);
  expect(run("update", "--replace", "checks", "--json").json.checks).toEqual([]);
  expect(run("verify")).toMatchObject({ status: 2, stderr: expect.stringContaining("--run") });
});

test("a command from standard input or a hand edit runs only once it is approved", () => {
  const { repo, run } = start();
  const input = JSON.stringify({ title: "Cart", run: ["node mark.js"] });
  const { path } = checkpoint(repo.root, ["save", "--stdin", "--json"], { input }).json;
  expect(run("verify")).toMatchObject({ status: 2, stderr: expect.stringContaining("node mark.js") });
  expect(repo.exists("ran.log")).toBe(false);
  expect(run("verify", "--yes").status).toBe(0);
  repo.write({ "ran.log": null, [path]: repo.read(path).replace("`node mark.js`", "`node mark.js again`") });
  expect([run("verify").status, repo.exists("ran.log")]).toEqual([2, false]);
});

test("a guessed note gains a check only when it is named, and recording it outdates nothing", () => {
  const { repo, run } = start();
  const text = "# Handover\n\n## Current state\nHalf of code.txt is done.\n\n## Next steps\n- Finish code.txt\n";
  repo.commit("notes", { "docs/HANDOVER.md": text });
  for (const command of ["update", "verify"]) expect(run(command, "--run", "node check.js").status).toBe(2);
  expect(repo.read("docs/HANDOVER.md")).toBe(text);
  const { checks } = run("verify", "docs/HANDOVER.md", "--run", "node check.js", "--json").json;
  expect(checks).toMatchObject([{ status: "passed" }]);
});

test("no credential that a check prints is shown or kept", () => {
  const { repo, run } = start();
  const token = `ghp_${"a1B2".repeat(9)}`;
  repo.write({ "leak.js": `console.log("using " + ${JSON.stringify([...token])}.join(""));` });
  const saved = run("save", "--run", "node leak.js", "--json");
  expect(saved.json.checks[0].output).toBe("using [REDACTED]");
  expect(saved.stderr + repo.read(saved.json.path)).not.toContain(token.slice(4));
});

test("the time limit fails a check, and Ctrl+C leaves its last result", async () => {
  const { repo, run } = start();
  repo.commit("slow", { "slow.js": 'console.log("started"); setTimeout(() => {}, 600000);' });
  const timedOut = { status: "failed", timedOut: true };
  expect(run("save", "--run", "node slow.js", "--timeout", "0.2", "--json").json.checks).toMatchObject([timedOut]);
  const child = spawn(process.execPath, [CLI, "verify"], { cwd: repo.root });
  child.stderr.on("data", (text) => String(text).includes("started") && child.kill("SIGINT"));
  expect((await once(child, "exit"))[0]).not.toBe(0);
  expect(run("show", "--json").json.checks).toMatchObject([timedOut]);
});

test("input past the limit is refused", () => {
  const { repo } = start();
  const refused = checkpoint(repo.root, ["save", "--stdin"], { input: Buffer.alloc(30_000_000, " ") });
  expect([refused.status, refused.stderr, repo.exists(".agents")]).toEqual([
    2,
    expect.stringMatching(/over 8 MB/),
    false,
  ]);
});
