import * as vscode from "vscode";
import { writeFallbackBriefing } from "../../core/actions/resume";
import { lstatOrNull } from "../../core/base/files/read";
import type { Checkpoint } from "../../core/checkpoints/model";
import type { Recoverable } from "../../core/checkpoints/recoverable";
import { judgeOne } from "../../core/freshness/check";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Project } from "../../core/project/project";
import type { OpenProject, ProjectState, Target } from "../host";
import { openFile } from "../resume/open-file";
import { stateOf } from "../shell/pick";
import { showFileChanges } from "../snapshots/compare";
import { recoverableIn } from "../snapshots/target";
import type { Action } from "./actions";
import { gatherFacts } from "./gather";
import { renderAbsence, renderBriefing, renderCheckpoint } from "./page";
import type { Subject } from "./panel";

/** What a page is about at the moment. `copy` is set while its note exists only in a snapshot. */
type Found = { readonly checkpoint: JudgedCheckpoint; readonly copy?: Recoverable };

/** A checkpoint, which the page follows into the Trash and back. */
export function checkpointSubject({ open, checkpoint }: Target): Subject {
  const { absolutePath, path } = checkpoint;
  return following(open, absolutePath, checkpoint, async (open, { checkpoints }) => {
    const present = checkpoints.find((each) => each.absolutePath === absolutePath);
    return present ? { checkpoint: present } : inTrash(open, (entry) => entry.checkpoint.path === path);
  });
}

/** One entry of the Trash, and the checkpoint that it becomes when it is put back. */
export function recoverableSubject(open: OpenProject, { ref, checkpoint }: Recoverable): Subject {
  return following(open, ref.name, checkpoint, async (open, { checkpoints }) => {
    const putBack = checkpoints.find(({ note }) => note.state?.snapshot === ref.id);
    return (await inTrash(open, (entry) => entry.ref.id === ref.id)) ?? (putBack && { checkpoint: putBack });
  });
}

function following(
  open: OpenProject,
  id: string,
  first: Checkpoint,
  find: (open: OpenProject, state: ProjectState) => Promise<Found | undefined>,
): Subject {
  let found: Found | undefined;
  return {
    id,
    open,
    inProject: (reopened) => following(reopened, id, first, find),
    render: async () => {
      const state = await stateOf(open);
      found = await find(open, state);
      if (!found) return renderAbsence(first);
      return renderCheckpoint(
        await gatherFacts(asChecked(open, state), found.checkpoint, state.checkpoints, found.copy),
      );
    },
    perform: (action) => perform(open, found, action),
  };
}

async function inTrash(open: OpenProject, matches: (entry: Recoverable) => boolean): Promise<Found | undefined> {
  const { status } = await stateOf(open);
  const copy = status ? (await recoverableIn(open)).find(matches) : undefined;
  return copy && { checkpoint: await judgeOne(open.project, copy.checkpoint, status), copy };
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
    perform: (action) => saved?.perform(action) ?? perform(open, undefined, action),
  };
}

/** Where git failed to judge the checkpoints, the page must do without it too. */
function asChecked({ project }: OpenProject, { whyUnchecked }: ProjectState): Project {
  return whyUnchecked ? { ...project, repo: null, whyNoRepo: whyUnchecked } : project;
}

async function perform(open: OpenProject, found: Found | undefined, action: Action): Promise<unknown> {
  const run = (command: string, argument: object): Thenable<unknown> =>
    vscode.commands.executeCommand(`checkpoints.${command}`, { root: open.project.root, ...argument });
  const checkpoint = found?.checkpoint;
  switch (action.kind) {
    case "command":
      return run(action.command, {
        ...action.with,
        ...(found?.copy ? { recoverable: found.copy } : { path: checkpoint?.path }),
      });
    case "changes": {
      const renamedTo = checkpoint?.freshness.files.find(({ path }) => path === action.path)?.renamedTo;
      return checkpoint && showFileChanges({ open, checkpoint }, action.path, renamedTo);
    }
    case "commit":
      return run("showCommit", { commit: action.id });
    case "checkpoint":
      return run("preview", { path: action.path });
    case "file":
    case "place": {
      const { path, line } = action.file;
      const uri = open.uriOf(path);
      if (lstatOrNull(uri.fsPath)?.isDirectory()) return vscode.commands.executeCommand("revealInExplorer", uri);
      if (action.kind === "file") return checkpoint && openFile({ open, checkpoint }, action.file);
      const selection = line === null ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
      return vscode.commands.executeCommand("vscode.open", uri, { selection });
    }
  }
}
