import type * as vscode from "vscode";
import { listArchive, listMemory } from "../../core/actions/finish";
import { describeOtherWorktrees, type ForkProgress, listForks, progressOf } from "../../core/actions/forks";
import { listRecoverable, type Recoverable } from "../../core/checkpoints/recoverable";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { sessionsWithTurns } from "../../core/turns/records";
import type { OpenProject, ProjectState } from "../host";
import { logFailure } from "../shell/messages";
import { PresentSteps } from "./present-steps";

export type OtherWorktree = Awaited<ReturnType<typeof describeOtherWorktrees>>[number];

export type Loaded = {
  readonly worktrees: readonly OtherWorktree[];
  /** By the fork's root. */
  readonly forks: ReadonlyMap<string, ForkProgress | null>;
  readonly finished: ReturnType<typeof listArchive>;
  readonly memories: ReturnType<typeof listMemory>;
  readonly trash: readonly Recoverable[];
  /** The agents' sessions that the Turns view shows. */
  readonly sessionsWithTurns: ReadonlySet<string>;
  readonly stepOf: (writer: JudgedCheckpoint, text: string) => string;
};

export const NOTHING_LOADED: Loaded = {
  worktrees: [],
  forks: new Map(),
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
  private readonly forks = new WeakMap<OpenProject, Map<string, ForkProgress | null>>();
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
    const forks = this.forks.get(open) ?? new Map<string, ForkProgress | null>();
    this.forks.set(open, forks);
    this.loaded.set(open, {
      worktrees,
      forks,
      finished,
      memories,
      trash,
      sessionsWithTurns: hasSessions && project.repo ? sessionsWithTurns(project.repo) : new Set(),
      stepOf: (writer, text) => this.steps.of(project, writer, text),
    });
    this.onLoad();
    if (worktrees.some(({ isFork }) => isFork)) void this.measureForks(open, forks);
  }

  /** One at a time, after the rows are up. Each keeps its last figures meanwhile. */
  private async measureForks(open: OpenProject, forks: Map<string, ForkProgress | null>): Promise<void> {
    const state = this.loadedFor.get(open);
    // Those with no figures go first, so that quick refreshes starve none.
    const waiting = listForks(open.project).sort((a, b) => Number(forks.has(a.root)) - Number(forks.has(b.root)));
    for (const fork of waiting) {
      const [progress = null] = await this.orNone(async () => [await progressOf(open.project, fork)]);
      const isSame = JSON.stringify(progress) === JSON.stringify(forks.get(fork.root));
      forks.set(fork.root, progress);
      if (!isSame) this.onLoad();
      if (this.loadedFor.get(open) !== state) return;
    }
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
