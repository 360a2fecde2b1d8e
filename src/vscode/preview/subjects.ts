import * as vscode from "vscode";
import { writeFallbackBriefing } from "../../core/actions/resume";
import type { Recoverable } from "../../core/checkpoints/recoverable";
import { judgeOne } from "../../core/freshness/check";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Project } from "../../core/project/project";
import type { OpenProject, ProjectState, Target } from "../host";
import { openFile } from "../resume/open-file";
import { stateOf } from "../shell/pick";
import { showFileChanges } from "../snapshots/compare";
import type { Action } from "./actions";
import type { Page } from "./document";
import { gatherFacts } from "./gather";
import { renderAbsence, renderBriefing, renderCheckpoint } from "./page";
import type { Subject } from "./panel";

export function checkpointSubject({ open, checkpoint }: Target): Subject {
  const { absolutePath, path } = checkpoint;
  let shown = checkpoint;
  return {
    id: absolutePath,
    open,
    inProject: (reopened) => checkpointSubject({ open: reopened, checkpoint: shown }),
    render: async () => {
      const state = await stateOf(open);
      const present = state.checkpoints.find((each) => each.absolutePath === absolutePath);
      if (!present) return renderAbsence(shown);
      shown = present;
      return renderCheckpoint(await gatherFacts(asChecked(open, state), present, state.checkpoints));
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
    inProject: (reopened) => recoverableSubject(reopened, recoverable),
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
    inProject: briefingSubject,
    render: async () => {
      const { latest, status, checkpoints: all } = await stateOf(open);
      saved = latest ? checkpointSubject({ open, checkpoint: latest }) : undefined;
      return saved?.render() ?? renderBriefing(await writeFallbackBriefing(open.project, { all, status }));
    },
    perform: (action) => saved?.perform(action) ?? perform(open, undefined, action, {}),
  };
}

/** Where git failed to judge the checkpoints, the page must do without it too. */
function asChecked({ project }: OpenProject, { whyUnchecked }: ProjectState): Project {
  return whyUnchecked ? { ...project, repo: null, whyNoRepo: whyUnchecked } : project;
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
      return run(action.command, names);
    case "changes": {
      const renamedTo = checkpoint?.freshness.files.find(({ path }) => path === action.path)?.renamedTo;
      return checkpoint && showFileChanges({ open, checkpoint }, action.path, renamedTo);
    }
    case "commit":
      return run("showCommit", { commit: action.id });
    case "checkpoint":
      return run("preview", { path: action.path });
    case "file":
      return checkpoint && openFile({ open, checkpoint }, action.file);
  }
}
