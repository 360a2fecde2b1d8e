import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import { specifier } from "../../scripts/support/bundle.mjs";
import { findEditor, useEditor } from "../../scripts/support/programs.mjs";
import { npmCommand, readJson, toolCommand } from "../../scripts/support/project.mjs";
import { runInHost } from "./host.mjs";

const MOST_FILES_TRIED_AGAIN = 3;

/** Each takes `{ files, grep, release }`, and gives the number of tests that passed and the names of what failed. */
export const SUITES = {
  lint: () => check("lint", npmCommand(["run", "--silent", "lint"])),
  types: () => check("types", toolCommand("typescript", "tsc", [])),
  unit: (options) => vitest("vitest.config.mjs", options),
  editor: editorSuite,
  browser: browserSuite,
};

function check(name, [program, args]) {
  const { status } = spawnSync(program, args, { stdio: "inherit" });
  return { passed: 0, failures: status === 0 ? [] : [name] };
}

function vitest(config, { files, grep }) {
  const results = resolve("out", "vitest.json");
  rmSync(results, { force: true });
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${results}`];
  const filter = grep ? ["--testNamePattern", grep.replace(/[^\w\s]/g, "\\$&")] : [];
  const args = ["run", "--config", config, ...reporters, ...filter, ...files];
  const { status } = spawnSync(...toolCommand("vitest", "vitest", args), { stdio: "inherit" });
  const byFile = existsSync(results) ? readJson(results).testResults : [];
  const tests = byFile.flatMap((file) => file.assertionResults);
  const passed = tests.filter((test) => test.status === "passed").length;
  // A skipped test fails the run, unless it was the filter that skipped it.
  const failed = tests.filter((test) => (grep ? test.status === "failed" : test.status !== "passed"));
  const failures = failed.map((test) => `${test.fullName} (${test.status})`);
  if (failures.length === 0 && (status !== 0 || passed === 0)) failures.push(`vitest --config ${config}`);
  return { passed, failures, byFile };
}

/** A real window now and then loses a click or a key, so a file that fails gets one more, and the summary names it. */
async function browserSuite(options) {
  useEditor(await findEditor(options.release));
  const config = "test/browser/vitest.config.mjs";
  const first = vitest(config, options);
  const isFailed = ({ status }) => status === "failed";
  const files = first.byFile.filter(isFailed).map(({ name }) => relative(".", name));
  if (files.length === 0 || files.length > MOST_FILES_TRIED_AGAIN) return first;
  const second = vitest(config, { ...options, files });
  const others = first.byFile.filter((file) => !isFailed(file)).flatMap((file) => file.assertionResults);
  const skipped = options.grep ? [] : others.filter(({ status }) => status !== "passed");
  return {
    passed: second.passed + others.filter(({ status }) => status === "passed").length,
    failures: [...second.failures, ...skipped.map((test) => `${test.fullName} (${test.status})`)],
    triedAgain: files,
  };
}

async function editorSuite({ files, grep, release }) {
  useEditor(await findEditor(release));
  const all = readdirSync("test/editor").filter((name) => name.endsWith(".test.ts"));
  const outcome = { passed: 0, failures: [] };
  const fail = (title, details) => {
    outcome.failures.push(title);
    console.log(`  ✗ ${title}\n${details.replace(/^/gm, "      ")}`);
  };
  for (const file of files.length > 0 ? files : all.map((name) => `test/editor/${name}`)) {
    const source = `
      import { runMocha } from "./test/editor/support/mocha";
      export const run = () => runMocha(() => require(${specifier(file)}), ${JSON.stringify(grep)});`;
    let tests = 0;
    await runInHost(file, source, ({ kind, title, stack, text, version }) => {
      if (kind === "start") console.log(`${file} in VS Code ${version}`);
      if (kind === "print") console.log(text);
      if (kind === "pass" || kind === "fail") tests += 1;
      if (kind === "fail") fail(title, stack);
      if (kind === "pass") {
        outcome.passed += 1;
        console.log(`  ✓ ${title}`);
      }
    }).then(
      () => tests === 0 && !grep && fail(file, "It has no tests."),
      (error) => fail(file, error.message),
    );
  }
  if (outcome.passed + outcome.failures.length === 0) fail("editor", "No test ran.");
  return outcome;
}
