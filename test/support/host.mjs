import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { bundle, load, specifier } from "../../scripts/support/bundle.mjs";
import { openTestHost } from "../../scripts/support/window.mjs";

const SILENCE_DEADLINE = 300_000;
const POLL_INTERVAL = 100;

/**
 * Runs `source`, a module that exports `run`, inside the extension host of a new window, and passes on what it reports.
 * A killed host exits with code 0, so only its own last report counts as an end: without that, this rejects.
 */
export async function runInHost(file, source, onReport) {
  const name = basename(file, ".ts");
  const tests = await bundle(`host/${name}`, source);
  const setup = await load(`host/${name}.window`, windowSetup(file));
  try {
    const reports = join(setup.temporaryFolder(), "reports.jsonl");
    const options = await setup.default();
    const env = { ...options.env, CHECKPOINT_TEST_REPORTS: reports, CHECKPOINT_TEST_NODE: process.execPath };
    const host = await openTestHost(tests, { ...options, env });
    try {
      await follow(reports, host.exited, onReport);
    } finally {
      await host.close();
    }
  } finally {
    setup.removeTemporaryFolders();
  }
}

/** `NAME.window.ts`, beside `NAME.test.ts` or `NAME.bench.ts`, says what its window opens. */
function windowSetup(file) {
  const own = file.replace(/\.(?:test|bench)\.ts$/, ".window.ts");
  return `
    export { default } from ${specifier(existsSync(own) ? own : "test/editor/support/default.window.ts")};
    export { temporaryFolder, removeTemporaryFolders } from "./test/support/repo";`;
}

async function follow(reports, exited, onReport) {
  let running = true;
  exited.then(() => {
    running = false;
  });
  let seen = 0;
  let lastHeard = Date.now();
  for (;;) {
    const wasRunning = running;
    const lines = existsSync(reports) ? readFileSync(reports, "utf8").split("\n").slice(seen, -1) : [];
    for (const report of lines.map((line) => JSON.parse(line))) {
      if (report.kind === "end") return;
      if (report.kind === "crash") throw new Error(report.stack);
      onReport(report);
      seen += 1;
      lastHeard = Date.now();
    }
    if (!wasRunning) throw new Error("The extension host stopped before the run ended.");
    if (Date.now() - lastHeard > SILENCE_DEADLINE) throw new Error("The extension host stopped reporting.");
    await delay(POLL_INTERVAL);
  }
}
