import type * as vscode from "vscode";
import type { CheckpointError, Problem } from "../core/base/errors";
import type { EditorCapture } from "../core/editors/model";
import type { JudgedCheckpoint } from "../core/freshness/model";
import type { Status } from "../core/git/status";
import type { Project } from "../core/project/project";
import type { Purpose } from "../core/select/rule";

/** How a command's argument names a checkpoint. Plain data, so that a row, a link or a webview can carry it. */
export type CheckpointRef = { readonly root: string; readonly path: string };

/** What one refresh found. */
export type ProjectState = {
  /** Null where git cannot be asked. */
  readonly status: Status | null;
  /** Newest first. */
  readonly checkpoints: readonly JudgedCheckpoint[];
  /** This branch's latest written checkpoint, never another branch's. */
  readonly latest: JudgedCheckpoint | null;
  /** A rebase holds the tree half-way, so the verdicts are those from before it. */
  readonly rebasing: boolean;
  /** What the listing had to leave out. */
  readonly notices: readonly Problem[];
  /** Why there is no status. */
  readonly whyUnchecked: CheckpointError | null;
};

/** A worktree, or a plain folder, that is open in this window. */
export type OpenProject = {
  readonly project: Project;
  /** Null until the first refresh ends. */
  readonly state: ProjectState | null;
  /** The state as of now. A command awaits it after a change, and before it trusts a verdict. */
  refresh(): Promise<ProjectState>;
  /** The URI under which this window knows a path of the project, which differs where the workspace is a symlink. */
  uriOf(path: string): vscode.Uri;
};

export type Target = { readonly open: OpenProject; readonly checkpoint: JudgedCheckpoint };

/** HEAD or the branch changed. `from` is where it stood at the last event. */
export type HeadChange = {
  readonly open: OpenProject;
  readonly from: Pick<Status, "head" | "branch">;
  readonly to: Pick<Status, "head" | "branch">;
};

export type PickOptions = {
  readonly title: string;
  /** Decides which checkpoint is meant when none is named. It is offered first. */
  readonly purpose?: Purpose;
  /** With no argument, take the one that is meant instead of asking. */
  readonly takesDefault?: boolean;
  readonly only?: (checkpoint: JudgedCheckpoint) => boolean;
  /** What to say when there is nothing to pick. */
  readonly whenNone?: string;
};

/** What the window's shell gives each feature. A feature puts what it subscribes to in `context.subscriptions`. */
export type Host = {
  readonly context: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;
  readonly projects: () => readonly OpenProject[];
  readonly projectOf: (uri: vscode.Uri) => OpenProject | undefined;
  /** After each refresh, the first included. */
  readonly onDidRefresh: vscode.Event<OpenProject>;
  /** Held back while a rebase is in progress. */
  readonly onDidChangeHead: vscode.Event<HeadChange>;
  readonly captureEditors: (project: Project) => Promise<EditorCapture>;
  /** Registers `checkpoints.<name>`. What it throws is logged and shown with its hint; a cancellation is silent. */
  readonly command: (name: string, run: (...args: unknown[]) => unknown) => void;
  /** The same for a command that works on one project, which `pickProject` finds. */
  readonly projectCommand: (name: string, run: (open: OpenProject) => unknown) => void;
  /** The project that a command's argument names, else the active editor's, else the user's pick. */
  readonly pickProject: (argument?: unknown) => Promise<OpenProject | undefined>;
  /** The checkpoint that a command's argument names (a `CheckpointRef`, a row, a note's URI), else the user's pick. */
  readonly pickCheckpoint: (argument: unknown, options: PickOptions) => Promise<Target | undefined>;
};
