import { delimiter } from "node:path";
import { installLauncher, launcherFolder } from "../../core/actions/setup";
import type { Host } from "../host";
import { logFailure } from "../shell/messages";
import { answerOutsideSaves } from "./bridge";
import { provideMcpServer } from "./mcp-provider";
import { registerSetupCommands } from "./setup";

export function registerAgents(host: Host): void {
  const installation = { bundles: host.context.asAbsolutePath("dist"), runtime: process.execPath };
  const log = (error: unknown): void => logFailure(host.log, error);
  installLauncher(installation).catch(log);
  addToTerminals(host);
  answerOutsideSaves(host).catch(log);
  provideMcpServer(host, installation);
  registerSetupCommands(host, installation);
}

function addToTerminals({ context }: Host): void {
  const variables = context.environmentVariableCollection;
  variables.description = "Adds the `checkpoint` command.";
  // Last, so that a copy which the user installed wins. Again after the shell's profile, which may reset the PATH.
  variables.append("PATH", delimiter + launcherFolder(), {
    applyAtProcessCreation: true,
    applyAtShellIntegration: true,
  });
}
