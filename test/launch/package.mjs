import { inPreparedProject, readJson } from "./project.mjs";
import { packageExtension } from "./vsix.mjs";

await inPreparedProject(new URL("../..", import.meta.url), () => {
  const { name, version } = readJson("package.json");
  packageExtension(`${name}-${version}.vsix`, { quiet: false });
});
