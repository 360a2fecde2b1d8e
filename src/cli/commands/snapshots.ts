import type { Command } from "commander";
import { addDeleteCommands } from "./delete";
import { addDiffCommand } from "./diff";
import { addForkCommands } from "./fork";
import { addPauseCommand } from "./pause";
import { addRestoreCommands } from "./restore";

export function addSnapshotCommands(program: Command): void {
  for (const add of [addDiffCommand, addRestoreCommands, addPauseCommand, addForkCommands, addDeleteCommands])
    add(program);
}
