import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism, cpus, type } from "node:os";
import { isolateEnvironment, leaveSurroundingEditor } from "../../scripts/support/environment.mjs";
import { findEditor, useEditor } from "../../scripts/support/programs.mjs";
import { inPreparedProject, SetupError } from "../../scripts/support/project.mjs";

const ENDING = ".bench.ts";

await inPreparedProject(new URL("../..", import.meta.url), async () => {
  const { load } = await import("../../scripts/support/bundle.mjs");
  const { isMet, table } = await load("bench/figure", 'export * from "./test/bench/support/figure";');
  leaveSurroundingEditor();
  isolateEnvironment();

  const figures = [];
  const broken = [];
  for (const name of chooseBenchmarks(process.argv.slice(2))) {
    console.error(`Measuring ${name}…`);
    const measure = existsSync(`test/bench/${name}.window.ts`) ? measureInHost : measureInNode;
    try {
      figures.push(...(await measure(name, `./test/bench/${name}${ENDING}`)));
    } catch (error) {
      console.error(error.message);
      broken.push(name);
    }
  }
  const count = (outcome) => figures.filter((figure) => isMet(figure) === outcome).length;
  console.log(`\n${table(figures)}\n`);
  console.log(`${type()}, ${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}`);
  console.log(`${count(true)} met, ${count(false)} missed${broken.map((name) => `; ${name} did not finish`).join("")}`);
  process.exit(count(false) + broken.length === 0 ? 0 : 1);
});

function chooseBenchmarks(wanted) {
  const names = readdirSync("test/bench")
    .filter((file) => file.endsWith(ENDING))
    .map((file) => file.slice(0, -ENDING.length));
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown) throw new SetupError(`There is no benchmark "${unknown}".\nHint: Use one of ${names.join(", ")}.`);
  return wanted.length > 0 ? wanted : names;
}

/** In a process of its own, so that no benchmark inherits another's heap or compiled code. */
async function measureInNode(name, file) {
  const { bundle } = await import("../../scripts/support/bundle.mjs");
  const source = `
    import measure from ${JSON.stringify(file)};
    import { removeTemporaryFolders } from "./test/support/repo";
    process.on("exit", removeTemporaryFolders);
    Promise.resolve(measure()).then((figures) => process.send(figures, () => process.exit()));`;
  // Loading extra certificates makes every start of Node several times slower, which would hide our own cost.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const child = fork(await bundle(`bench/${name}`, source), { env });
  let figures;
  child.on("message", (message) => {
    figures = message;
  });
  await once(child, "close");
  if (!figures) throw new Error(`${name} gave no figures.`);
  return figures;
}

async function measureInHost(_name, file) {
  const { runInHost } = await import("../support/host.mjs");
  useEditor(await findEditor());
  const source = `
    import { report, runReported } from "./test/support/inside-host";
    const measure = () => require(${JSON.stringify(file)}).default();
    export const run = () => runReported(async () => report({ kind: "figures", figures: await measure() }));`;
  const figures = [];
  await runInHost(file, source, (report) => {
    if (report.kind === "print") console.error(report.text);
    if (report.kind === "figures") figures.push(...report.figures);
  });
  return figures;
}
