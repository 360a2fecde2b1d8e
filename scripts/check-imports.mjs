// Fails an import that runs against the layers or closes a circle, type-only imports included.
// docs/architecture.md explains the layers. Biome's own rules keep the faces and their libraries out of the core.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";

/** The folders of src/core. Each may import only those before it. */
const LAYERS = [
  "base",
  "git",
  "project",
  "editors",
  "notes",
  "snapshots",
  "turns",
  "checkpoints",
  "freshness",
  "retention",
  "select",
  "actions",
];

const files = readdirSync("src", { recursive: true })
  .map((path) => `src/${path.replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".ts"));
const imports = files.flatMap((from) => importsOf(from).map((to) => ({ from, to })));
const faults = [
  ...files.flatMap(outsideLayers),
  ...imports.flatMap(wrongWay),
  ...imports.flatMap(pastEntry),
  ...circles(),
];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

function importsOf(file) {
  return ts
    .preProcessFile(readFileSync(file, "utf8"))
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => posix.join(posix.dirname(file), fileName))
    .flatMap((path) => [`${path}.ts`, `${path}/index.ts`].find(existsSync) ?? []);
}

function layerOf(file) {
  return /^src\/core\/([^/]+)/.exec(file)?.[1];
}

function outsideLayers(file) {
  return layerOf(file) && !LAYERS.includes(layerOf(file))
    ? [`${file} is in no layer. Use one of ${LAYERS.join(", ")}.`]
    : [];
}

function wrongWay({ from, to }) {
  const isWrong = layerOf(from) && LAYERS.indexOf(layerOf(to)) > LAYERS.indexOf(layerOf(from));
  return isWrong ? [`${from} imports ${to}, but ${layerOf(from)} may not know ${layerOf(to)}.`] : [];
}

function pastEntry({ from, to }) {
  const entry = to.replace(/^(src\/core\/actions\/[^/]+)\/.*/, "$1/index.ts");
  return !layerOf(from) && entry !== to ? [`${from} imports ${to}, but a face calls only ${entry}.`] : [];
}

/** An import joins the two entries, files or folders, of the deepest folder that holds both of its ends. */
function circles() {
  const links = new Map();
  for (const { from, to } of imports) {
    const [a, b] = [from.split("/"), to.split("/")];
    const depth = a.findIndex((part, index) => part !== b[index]) + 1;
    const [source, target] = [a, b].map((parts) => parts.slice(0, depth).join("/"));
    if (!links.has(source)) links.set(source, new Map());
    links.get(source).set(target, `${from} imports ${to}`);
  }
  const [found, done] = [[], new Set()];
  const visit = (entry, trail) => {
    if (trail.includes(entry)) {
      const circle = [...trail.slice(trail.indexOf(entry)), entry];
      const proof = circle.slice(1).map((target, index) => `\n  ${links.get(circle[index]).get(target)}`);
      found.push(`A circle: ${circle.join(" → ")}${proof.join("")}`);
    } else if (!done.has(entry)) {
      for (const target of links.get(entry)?.keys() ?? []) visit(target, [...trail, entry]);
      done.add(entry);
    }
  };
  for (const entry of links.keys()) visit(entry, []);
  return found;
}
