import * as vscode from "vscode";
import { listForks } from "../../core/actions/forks";
import { isPrivate } from "../../core/actions/share";
import { isOurs } from "../../core/checkpoints/catalog";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { listSnapshotRefs, worktreeNameOf } from "../../core/snapshots/refs";
import type { OpenProject } from "../host";
import { hasLinkedWorktrees, mayHaveSnapshots } from "../shell/folders";
import { canUpdate, hasChanged } from "../shell/verdicts";
import type { Workspace } from "../shell/workspace";

/** The welcome view for each reason that git cannot be asked. Any other reason is shown in its own words. */
export const WELCOME_BY_CAUSE: Readonly<Record<string, string>> = {
  untrusted: "untrusted",
  "no-repository": "noRepository",
  "no-git": "noGit",
};

/** Keeps the keys that the manifest's `when` clauses read, so that nothing is offered where it cannot work. */
export function maintainContextKeys(workspace: Workspace): vscode.Disposable {
  const published = new Map<string, unknown>();
  const stored = new WeakMap<OpenProject, Stored>();
  const publish = (): void => {
    const projects = workspace.projects();
    for (const [name, value] of Object.entries(
      keysFor(
        projects,
        projects.flatMap((open) => stored.get(open) ?? []),
      ),
    )) {
      if (published.get(name) === value) continue;
      published.set(name, value);
      void vscode.commands.executeCommand("setContext", `checkpoints.${name}`, value);
    }
  };
  return vscode.Disposable.from(
    workspace.onDidChange(publish),
    workspace.onDidRefresh(async (open) => {
      const { state } = open;
      // Where git fails, the command itself will say why.
      const found = await readStored(open).catch(() => ({ canUndo: true, hasTrash: true }));
      if (open.state !== state) return;
      stored.set(open, found);
      publish();
    }),
  );
}

/** What only git can tell. */
type Stored = { readonly canUndo: boolean; readonly hasTrash: boolean };

async function readStored({ project, state }: OpenProject): Promise<Stored> {
  const { repo } = project;
  const refs = repo && mayHaveSnapshots(project) ? await listSnapshotRefs(repo) : [];
  const named = new Set(state?.checkpoints.map(({ note }) => note.state?.snapshot));
  const canUndo =
    repo !== null && refs.some(({ kind, worktree }) => kind === "safety" && worktree === worktreeNameOf(repo));
  const hasTrash = refs.some(({ kind, id }) => kind === "trash" || (kind === "saved" && !named.has(id)));
  return { canUndo, hasTrash };
}

function keysFor(projects: readonly OpenProject[], stored: readonly Stored[]): Record<string, string | boolean> {
  const repositories = projects.filter(({ project }) => project.repo);
  const anyIn = (some: readonly OpenProject[], test: (checkpoint: JudgedCheckpoint) => boolean): boolean =>
    some.some(({ state }) => state?.checkpoints.some(test));
  return {
    welcome: welcomeFor(projects),
    // The editor's own `isWorkspaceTrusted` may be set seconds after the rows show, and Save would be missing till then.
    isTrusted: vscode.workspace.isTrusted,
    hasProject: projects.length > 0,
    hasRepository: repositories.length > 0,
    hasWorktrees: repositories.some(({ project }) => hasLinkedWorktrees(project)),
    hasForks: repositories.some(({ project }) => listForks(project).length > 0),
    hasTrash: stored.some(({ hasTrash }) => hasTrash),
    canUndo: stored.some(({ canUndo }) => canUndo),
    hasPrivate: repositories.some(({ project }) => project.settings.format !== "private" && isPrivate(project)),
    hasShared: repositories.some(({ project }) => !isPrivate(project)),
    autoSaveOn: repositories.some(seemsToSaveByItself),
    autoSaveOff: !repositories.every(seemsToSaveByItself),
    hasCheckpoints: anyIn(projects, () => true),
    hasStored: anyIn(projects, () => true) || repositories.some(({ project }) => mayHaveSnapshots(project)),
    hasWritten: anyIn(projects, ({ automatic }) => !automatic),
    hasUpdatable: anyIn(projects, canUpdate),
    hasForeign: anyIn(projects, (checkpoint) => !checkpoint.automatic && !isOurs(checkpoint)),
    hasPinned: anyIn(projects, ({ pinned }) => pinned),
    hasUnpinned: anyIn(projects, ({ pinned }) => !pinned),
    hasSnapshots: anyIn(repositories, ({ note }) => note.state?.snapshot !== undefined),
    hasChangedFiles: anyIn(repositories, ({ freshness }) => freshness.files.some(hasChanged)),
  };
}

/** Near enough for a menu. `isAutoSaveOn` has the last word, but it starts a process. */
function seemsToSaveByItself({ project: { settings }, state }: OpenProject): boolean {
  return settings.autoSave === "afterFirstSave" ? state?.checkpoints.some(isOurs) === true : settings.autoSave === "on";
}

function welcomeFor([open]: readonly OpenProject[]): string {
  if (!open) return "noFolder";
  if (!open.state) return "loading";
  return WELCOME_BY_CAUSE[open.state.whyUnchecked?.code ?? ""] ?? "noCheckpoints";
}
