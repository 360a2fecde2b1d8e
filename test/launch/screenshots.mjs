import { isolateEnvironment, leaveSurroundingEditor } from "./environment.mjs";
import { findEditor, useEditor } from "./programs.mjs";
import { inPreparedProject } from "./project.mjs";
import { packageExtension } from "./vsix.mjs";

await inPreparedProject(new URL("../..", import.meta.url), async () => {
  leaveSurroundingEditor();
  isolateEnvironment();
  useEditor(await findEditor());
  const { load } = await import("./bundle.mjs");
  const { photographDemo } = await load("photograph", 'export * from "./test/launch/photograph";');
  for (const path of await photographDemo(packageExtension("out/extension.vsix"))) console.log(path);
});
