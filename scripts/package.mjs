import { inPreparedProject, readJson } from "./support/project.mjs";
import { packageExtension } from "./support/vsix.mjs";

await inPreparedProject(new URL("..", import.meta.url), () => {
  const { name, version } = readJson("package.json");
  packageExtension(`${name}-${version}.vsix`, { quiet: false });
});
