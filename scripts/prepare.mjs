// A global install from a git URL or a folder runs `prepare` without the packages that the build needs.
import { inPreparedProject } from "./support/project.mjs";

const { npm_config_global: global, npm_config_install_links: copies, _PACOTE_NO_PREPARE_: gitUrl } = process.env;

// npm would link the command to its own temporary clone, delete that, and report success.
if (gitUrl && global === "true" && copies !== "true") {
  console.error("Error: npm cannot install this globally from a git URL as asked.\nHint: Add --install-links.");
  process.exit(2);
}

await inPreparedProject(new URL("..", import.meta.url), () => {});
