import { dirname } from "node:path";
import { type ListedTurn, listTurns } from "../../core/actions/turns";
import type { Repository } from "../../core/git/repository";
import { turnsPath } from "../../core/turns/folder";
import { isSilent, listRunning } from "../../core/turns/running";
import type { OpenProject } from "../host";
import { FolderWatch, type WatchRule } from "../shell/folder-watch";
import { type Pace, Scheduler } from "../shell/scheduler";

/** Following a running turn costs a `git status`, and an agent may write many files a second. */
const PACE: Pace = { quietMilliseconds: 400, longestMilliseconds: 3000 };

export type TurnsListener = {
  /** False while nobody would see the result. */
  readonly isWanted: () => boolean;
  readonly onChange: () => void;
  readonly onFailure: (error: unknown) => void;
};

/** Keeps one worktree's turns current. It runs git only while a turn is open. */
export class LiveTurns {
  turns: readonly ListedTurn[] = [];
  private isAgentAtWork = false;
  private isBehind = true;
  private readonly scheduler: Scheduler<void>;
  private readonly watch = new FolderWatch(() => this.request());

  constructor(
    readonly open: OpenProject,
    private readonly repo: Repository,
    private readonly listener: TurnsListener,
  ) {
    this.scheduler = new Scheduler(() => this.read(), PACE, listener.onFailure);
    this.scheduler.start();
  }

  request(): void {
    this.isBehind = true;
    if (this.listener.isWanted()) this.scheduler.request();
  }

  catchUp(): void {
    if (this.isBehind) this.scheduler.start();
  }

  /** A shell command changes files with no event, and a turn that has fallen silent stops with none. */
  followAgent(): void {
    if (this.isAgentAtWork) this.request();
  }

  dispose(): void {
    this.scheduler.dispose();
    this.watch.dispose();
  }

  private async read(): Promise<void> {
    const { project } = this.open;
    this.isBehind = false;
    this.watch.follow(watchRules(this.repo));
    this.isAgentAtWork = listRunning(this.repo).some((turn) => !isSilent(turn, project.now().getTime()));
    this.turns = await listTurns(project);
    this.listener.onChange();
  }
}

/** Each folder on the way watches for the next, since none exists before the first prompt. */
function watchRules(repo: Repository): WatchRule[] {
  const turns = turnsPath(repo);
  return [
    { folder: repo.gitDir, matters: (name) => name === "checkpoints" },
    { folder: dirname(turns), matters: (name) => name === "turns" },
    ...[turns, turnsPath(repo, "ended"), turnsPath(repo, "running")].map((folder) => ({ folder, matters: () => true })),
  ];
}
