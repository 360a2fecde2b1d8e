import * as vscode from "vscode";
import { writeFallbackBriefing } from "../../core/briefing/fallback";
import type { JudgedCheckpoint } from "../../core/checkpoints/model";
import { judgeOne } from "../../core/checkpoints/select";
import type { Recoverable } from "../../core/snapshots/recoverable";
import type { OpenProject, Target } from "../host";
import { openFile } from "../resume/open-file";
import { stateOf } from "../shell/pick";
import type { Action } from "./actions";
import type { Page } from "./document";
import { gatherFacts } from "./gather";
import { renderCheckpoint, renderMessage } from "./page";
import type { Subject } from "./panel";

export function checkpointSubject({ open, checkpoint }: Target): Subject {
  const { absolutePath, path } = checkpoint;
  let shown = checkpoint;
  return {
    id: absolutePath,
    open,
    render: async () => {
      const { checkpoints } = await stateOf(open);
      const present = checkpoints.find((each) => each.absolutePath === absolutePath);
      if (!present) return renderMessage(shown.title, `This checkpoint is no longer at ${path}.`);
      shown = present;
      return renderCheckpoint(await gatherFacts(open.project, present, checkpoints));
    },
    perform: (action) => perform(open, shown, action, { path }),
  };
}

/** A note that exists only in a snapshot, until it is put back. */
export function recoverableSubject(open: OpenProject, recoverable: Recoverable): Subject {
  let shown: JudgedCheckpoint | undefined;
  let putBack: Subject | undefined;
  const render = async (): Promise<Page> => {
    const { checkpoints, status } = await stateOf(open);
    const live = checkpoints.find(({ note }) => note.state?.snapshot === recoverable.ref.id);
    putBack = live && checkpointSubject({ open, checkpoint: live });
    if (putBack) return putBack.render();
    shown = await judgeOne(open.project, recoverable.checkpoint, status);
    return renderCheckpoint(await gatherFacts(open.project, shown, checkpoints, recoverable));
  };
  return {
    id: recoverable.ref.name,
    open,
    render,
    perform: (action) => putBack?.perform(action) ?? perform(open, shown, action, { recoverable }),
  };
}

/** What can be told of a project that has no checkpoint, until it has one. */
export function briefingSubject(open: OpenProject): Subject {
  let saved: Subject | undefined;
  return {
    id: open.project.root,
    open,
    render: async () => {
      const { latest, status } = await stateOf(open);
      saved = latest ? checkpointSubject({ open, checkpoint: latest }) : undefined;
      return saved?.render() ?? renderMessage("No checkpoints yet", await writeFallbackBriefing(open.project, status));
    },
    perform: (action) => saved?.perform(action) ?? perform(open, undefined, action, {}),
  };
}

/** `names` is how a command's argument names the checkpoint. */
async function perform(
  open: OpenProject,
  checkpoint: JudgedCheckpoint | undefined,
  action: Action,
  names: { path?: string; recoverable?: Recoverable },
): Promise<unknown> {
  const run = (command: string, argument: object): Thenable<unknown> =>
    vscode.commands.executeCommand(`checkpoints.${command}`, { root: open.project.root, ...argument });
  switch (action.kind) {
    case "command":
      return run(action.command, action.command === "save" ? {} : names);
    case "changes":
      return run("showFileChanges", { ...names, file: action.path });
    case "checkpoint":
      return run("preview", { path: action.path });
    case "file":
      return checkpoint && openFile({ open, checkpoint }, action.file);
  }
}
