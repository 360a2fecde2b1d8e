import { existsSync, readdirSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { parseArgs } from "node:util";
import { isolateEnvironment, leaveSurroundingEditor } from "../scripts/support/environment.mjs";
import { inPreparedProject, SetupError } from "../scripts/support/project.mjs";

const USAGE = "npm test -- [lint] [types] [unit] [editor] [browser] [FILE or FOLDER…] [--grep TEXT] [--oldest]";

await inPreparedProject(new URL("..", import.meta.url), async () => {
  const { SUITES } = await import("./support/suites.mjs");
  const { values, positionals } = readArguments();
  const chosen = chooseSuites(Object.keys(SUITES), positionals);
  leaveSurroundingEditor();
  isolateEnvironment();

  const outcomes = [];
  for (const [name, files] of chosen) {
    console.log(`\n── ${name} ──`);
    const started = Date.now();
    const outcome = await SUITES[name]({ files, grep: values.grep, release: values.oldest ? "oldest" : "current" });
    outcomes.push({ name, ...outcome, seconds: Math.round((Date.now() - started) / 1000) });
  }
  process.exit(summarize(outcomes) ? 0 : 1);
});

function readArguments() {
  try {
    return parseArgs({ allowPositionals: true, options: { grep: { type: "string" }, oldest: { type: "boolean" } } });
  } catch (error) {
    throw new SetupError(`${error.message}\nUsage: ${USAGE}`);
  }
}

/** The suites to run, each with the files named for it. No file means all of its files. */
function chooseSuites(names, wanted) {
  const files = wanted
    .filter((word) => !names.includes(word))
    .flatMap((word) => {
      if (!existsSync(word)) throw new SetupError(`"${word}" is not a suite, a file or a folder.\nUsage: ${USAGE}`);
      return testFilesAt(relative(".", word).replaceAll(sep, "/"));
    });
  const suiteOf = (file) => /^test\/(editor|browser)\//.exec(file)?.[1] ?? "unit";
  return names
    .map((name) => [name, files.filter((file) => suiteOf(file) === name)])
    .filter(([name, own]) => wanted.length === 0 || wanted.includes(name) || own.length > 0);
}

function testFilesAt(path) {
  if (statSync(path).isFile()) return [path];
  const files = readdirSync(path, { recursive: true })
    .map((name) => `${path}/${name.replaceAll(sep, "/")}`)
    .filter((file) => file.endsWith(".test.ts"));
  if (files.length === 0) throw new SetupError(`${path} holds no tests.\nUsage: ${USAGE}`);
  return files;
}

function summarize(outcomes) {
  console.log("\n── summary ──");
  for (const { name, passed, failures, triedAgain = [], seconds } of outcomes) {
    const count = passed > 0 ? `${passed} ${passed === 1 ? "test" : "tests"} ok` : "";
    console.log(
      `${name.padEnd(8)} ${failures.length === 0 ? "ok    " : "FAILED"} ${`${seconds} s`.padStart(6)}  ${count}`,
    );
    for (const failure of failures) console.log(`  ✗ ${failure}`);
    for (const file of triedAgain) console.log(`  ! ${file} failed, and was run a second time`);
  }
  const passed = outcomes.reduce((sum, outcome) => sum + outcome.passed, 0);
  const failed = outcomes.reduce((sum, outcome) => sum + outcome.failures.length, 0);
  console.log(`\n${passed} passed, ${failed} failed`);
  return failed === 0;
}
