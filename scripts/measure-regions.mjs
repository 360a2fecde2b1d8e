// Measures verdicts by region on the history of any repositories, against a real parser. docs/freshness.md has the method.
import { parseArgs } from "node:util";
import { inPreparedProject, SetupError } from "./support/project.mjs";

const USAGE = "Hint: npm run measure:regions -- [--draws 150] [--seed 1] [--faults] REPOSITORY...";
const startedIn = process.env.INIT_CWD ?? process.cwd();

await inPreparedProject(new URL("..", import.meta.url), async () => {
  const { load } = await import("./support/bundle.mjs");
  const { measure } = await load("measure-regions", 'export * from "./scripts/regions/measure";');
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        draws: { type: "string", default: "150" },
        seed: { type: "string", default: "1" },
        faults: { type: "boolean", default: false },
      },
    });
    const [draws, seed] = [Number(values.draws), Number(values.seed)];
    if (positionals.length === 0) throw new Error("Name at least one repository.");
    if (!(draws >= 1 && Number.isInteger(seed))) throw new Error("--draws and --seed take whole numbers.");
    console.log(await measure(positionals, { startedIn, draws, seed, showsFaults: values.faults }));
  } catch (error) {
    throw new SetupError(`${error.message}\n${USAGE}`);
  }
});
