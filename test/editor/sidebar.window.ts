import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../support/repo";

// A saved workspace, so that each test can add a folder of its own without restarting the extension host.
export default () => {
  const open = join(temporaryFolder(), "sidebar.code-workspace");
  writeFileSync(open, JSON.stringify({ folders: [{ path: temporaryFolder() }] }));
  return { open };
};
