// npm run fuzz -- [NAME…] [--seconds N] [--seed N]
// Each NAME.fuzz.ts here exports, by default, fast-check properties under their titles. `npm test` tries each briefly.
import { readdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { isolateEnvironment } from "../../scripts/support/environment.mjs";
import { inPreparedProject, SetupError } from "../../scripts/support/project.mjs";

const ENDING = ".fuzz.ts";

await inPreparedProject(new URL("../..", import.meta.url), async () => {
  const { names, seconds, seed } = readArguments();
  const { load } = await import("../../scripts/support/bundle.mjs");
  isolateEnvironment();
  console.log(`Seed ${seed}, ${seconds} s for each property`);
  let failures = 0;
  for (const name of names) {
    const source = `
      export { default as fc } from "fast-check";
      export { default as properties } from "./test/fuzz/${name}${ENDING}";
      export { removeTemporaryFolders } from "./test/support/repo";`;
    const { fc, properties, removeTemporaryFolders } = await load(`fuzz/${name}`, source);
    for (const [title, property] of Object.entries(properties)) {
      const run = await fuzz(fc, property, seed, Date.now() + seconds * 1000);
      console.log(`${run.failure ? "FAILED" : "ok"}  ${name}: ${title} (${run.inputs} inputs)`);
      if (run.failure) console.log(fc.defaultReportMessage(run.failure), "\n", run.failure.errorInstance);
      if (run.failure) failures++;
    }
    removeTemporaryFolders();
  }
  process.exit(failures === 0 ? 0 : 1);
});

/** In batches with rising seeds, so that the deadline never cuts short the shrinking of a failure. */
async function fuzz(fc, property, firstSeed, deadline) {
  let inputs = 0;
  for (let seed = firstSeed; Date.now() < deadline; seed++) {
    const run = await fc.check(property, { seed, numRuns: 500 });
    inputs += run.numRuns;
    if (run.failed) return { inputs, failure: run };
  }
  return { inputs, failure: null };
}

function readArguments() {
  const options = { seconds: { type: "string", default: "60" }, seed: { type: "string" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const known = readdirSync("test/fuzz")
    .filter((file) => file.endsWith(ENDING))
    .map((file) => file.slice(0, -ENDING.length));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new SetupError(`There is no fuzz target "${unknown}".\nHint: Use one of ${known.join(", ")}.`);
  const [seconds, seed] = [Number(values.seconds), Number(values.seed ?? Date.now() % 2 ** 30)];
  if (!(seconds > 0) || !Number.isInteger(seed)) throw new SetupError("--seconds and --seed each take a number.");
  return { names: positionals.length > 0 ? positionals : known, seconds, seed };
}
