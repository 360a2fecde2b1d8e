import type * as vscode from "vscode";
import { listArchive, listMemory } from "../../core/actions/finish";
import { describeOtherWorktrees } from "../../core/actions/forks";
import { listRecoverable, type Recoverable } from "../../core/checkpoints/recoverable";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { sessionsWithTurns } from "../../core/turns/records";
import type { OpenProject, ProjectState } from "../host";
import { logFailure } from "../shell/messages";
import { PresentSteps } from "./present-steps";

export type OtherWorktree = Awaited<ReturnType<typeof describeOtherWorktrees>>[number];

export type Loaded = {
  readonly worktrees: readonly OtherWorktree[];
  readonly finished: ReturnType<typeof listArchive>;
  readonly memories: ReturnType<typeof listMemory>;
  readonly trash: readonly Recoverable[];
  /** The agents' sessions that the Turns view shows. */
  readonly sessionsWithTurns: ReadonlySet<string>;
  readonly stepOf: (writer: JudgedCheckpoint, text: string) => string;
};

export const NOTHING_LOADED: Loaded = {
  worktrees: [],
  finished: [],
  memories: [],
  trash: [],
  sessionsWithTurns: new Set(),
  stepOf: (_, text) => text,
};

/** What the tree shows beside the checkpoints. It costs git processes, so it loads after a refresh, while on show. */
export class Extras {
  private readonly loadedFor = new WeakMap<OpenProject, ProjectState>();
  private readonly loaded = new WeakMap<OpenProject, Loaded>();
  private readonly steps = new PresentSteps(
    () => this.onLoad(),
    (error) => logFailure(this.log, error),
  );

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly onLoad: () => void,
  ) {}

  of(open: OpenProject): Loaded {
    return this.loaded.get(open) ?? NOTHING_LOADED;
  }

  async load(open: OpenProject): Promise<void> {
    const { state, project } = open;
    if (!state || this.loadedFor.get(open) === state) return;
    this.loadedFor.set(open, state);
    const [worktrees, finished, memories, trash] = await Promise.all([
      this.orNone(() => (state.status ? describeOtherWorktrees(project) : [])),
      this.orNone(() => listArchive(project)),
      this.orNone(() => listMemory(project)),
      this.orNone(() => (state.status ? listRecoverable(project, state.checkpoints) : [])),
    ]);
    if (this.loadedFor.get(open) !== state) return;
    const hasSessions = state.checkpoints.some(({ automatic, note }) => automatic && note.state?.session);
    this.loaded.set(open, {
      worktrees,
      finished,
      memories,
      trash,
      sessionsWithTurns: hasSessions && project.repo ? sessionsWithTurns(project.repo) : new Set(),
      stepOf: (writer, text) => this.steps.of(project, writer, text),
    });
    this.onLoad();
  }

  private async orNone<T>(list: () => T[] | Promise<T[]>): Promise<T[]> {
    try {
      return await list();
    } catch (error) {
      logFailure(this.log, error);
      return [];
    }
  }
}
