import type { Command } from "commander";
import { addAgentCommands } from "./agents";
import { addCleanupCommands } from "./cleanup";
import { addDoctorCommands } from "./doctor";
import { addFinishCommands } from "./finish";
import { addPruneCommands } from "./prune";
import { addReadCommands } from "./read";
import { addSendCommands } from "./send";
import { addShareCommands } from "./share";
import { addSnapshotCommands } from "./snapshots";
import { addTurnCommands } from "./turns";
import { addValidateCommand } from "./validate";
import { addWatchCommands } from "./watch";
import { addWriteCommands } from "./write";

const GROUPS = {
  "Every day:": [addWriteCommands, addReadCommands, addValidateCommand],
  "Snapshots:": [addSnapshotCommands],
  "Other machines:": [addSendCommands],
  "History:": [addFinishCommands, addPruneCommands, addWatchCommands, addShareCommands],
  "Coding agents:": [addTurnCommands, addAgentCommands],
  "Upkeep:": [addDoctorCommands, addCleanupCommands],
};

export function addAllCommands(program: Command): void {
  for (const [heading, adders] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of adders) add(program);
  }
  program.helpCommand("help [command]", "Show a command's examples and options");
}
