import { isolateEnvironment, leaveSurroundingEditor } from "./support/environment.mjs";
import { findEditor, useEditor } from "./support/programs.mjs";
import { inPreparedProject } from "./support/project.mjs";
import { packageExtension } from "./support/vsix.mjs";

await inPreparedProject(new URL("..", import.meta.url), async () => {
  leaveSurroundingEditor();
  isolateEnvironment();
  useEditor(await findEditor());
  const { load } = await import("./support/bundle.mjs");
  const { photographDemo } = await load("photograph", 'export * from "./scripts/support/photograph";');
  for (const path of await photographDemo(packageExtension("out/extension.vsix"))) console.log(path);
});
