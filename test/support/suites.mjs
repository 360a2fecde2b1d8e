import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { specifier } from "../../scripts/support/bundle.mjs";
import { findEditor, useEditor } from "../../scripts/support/programs.mjs";
import { npmCommand, readJson, toolCommand } from "../../scripts/support/project.mjs";
import { runInHost } from "./host.mjs";

/** Each takes `{ files, grep, release }`, and gives the number of tests that passed and the names of what failed. */
export const SUITES = {
  lint: () => check("lint", npmCommand(["run", "--silent", "lint"])),
  types: () => check("types", toolCommand("typescript", "tsc", [])),
  unit: (options) => vitest("vitest.config.mjs", options),
  editor: editorSuite,
  browser: async (options) => {
    useEditor(await findEditor(options.release));
    return vitest("test/browser/vitest.config.mjs", options);
  },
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
  const tests = existsSync(results) ? readJson(results).testResults.flatMap((file) => file.assertionResults) : [];
  const passed = tests.filter((test) => test.status === "passed").length;
  // A skipped test fails the run, unless it was the filter that skipped it.
  const failed = tests.filter((test) => (grep ? test.status === "failed" : test.status !== "passed"));
  const failures = failed.map((test) => `${test.fullName} (${test.status})`);
  if (failures.length === 0 && (status !== 0 || passed === 0)) failures.push(`vitest --config ${config}`);
  return { passed, failures };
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
