import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "../../base/text/time";
import { askOpenWindow } from "../../editors/window-client";
import { headStamp, listHeadMoves } from "../../git/head";
import { readStatus } from "../../git/status";
import type { AutomaticTrigger } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import type { SaveResult } from "../save/save";
import { ActiveWork } from "./active-work";
import { endsWithCommit } from "./commits";
import { digestOf } from "./digest";
import { saveAutomatic } from "./save";

const TICK_MILLISECONDS = 500;
const SETTLE_MILLISECONDS = 100;

export type WatchOptions = {
  readonly minutes: number;
  /** Ends the watch, after one last save. */
  readonly signal: AbortSignal;
  readonly onReady: () => void;
  readonly onSaved: (result: SaveResult) => void;
  /** Called once for a run of failures. The watch goes on. */
  readonly onFailure: (error: unknown) => void;
};

type SeenState = { readonly head: string | null; readonly tree: string };

/** Takes automatic checkpoints without an editor, and says in the end whether the last attempt failed. */
export async function watchProject(project: Project, options: WatchOptions): Promise<{ isFailing: boolean }> {
  const watcher = new Watcher(project, options);
  await watcher.start();
  options.onReady();
  while (await sleep(TICK_MILLISECONDS, true, { signal: options.signal }).catch(() => false)) await watcher.tick();
  await watcher.save("close");
  return { isFailing: watcher.isFailing };
}

/**
 * Asks git for the status once a minute, and when the reflog grows. Watching the tree instead would cost a handle for
 * every folder on Linux, ignored ones included.
 */
export class Watcher {
  isFailing = false;
  private readonly work: ActiveWork;
  private seen: SeenState = { head: null, tree: "" };
  private lookedAt = 0;
  private reflog = "";
  private dueAt = Infinity;

  constructor(
    private readonly project: Project,
    private readonly options: Pick<WatchOptions, "minutes" | "onSaved" | "onFailure">,
  ) {
    this.work = new ActiveWork(project.now);
  }

  async start(): Promise<void> {
    this.seen = await this.look();
  }

  async tick(): Promise<void> {
    const trigger = await this.triggerNow().catch((error: unknown) => this.fail(error));
    if (trigger) await this.save(trigger);
  }

  async save(trigger: AutomaticTrigger): Promise<void> {
    this.work.reset();
    this.dueAt = Infinity;
    const editors = await askOpenWindow(this.project);
    const result = await saveAutomatic(this.project, { trigger, editors }).catch((error: unknown) => this.fail(error));
    if (result) this.isFailing = false;
    if (result?.kind !== "saved") return;
    this.options.onSaved(result);
    await this.passOverOwnWrite().catch((error: unknown) => this.fail(error));
  }

  /** A reftable holds all refs together, so a save looks like a move of HEAD. */
  private async passOverOwnWrite(): Promise<void> {
    const stamp = this.reflogStamp();
    const [last] = await listHeadMoves(requireRepository(this.project));
    if (last?.to === this.seen.head) this.reflog = stamp;
  }

  private async triggerNow(): Promise<AutomaticTrigger | null> {
    const { minutes } = this.options;
    const now = this.project.now().getTime();
    if (this.reflogStamp() !== this.reflog || Math.abs(now - this.lookedAt) >= Math.min(minutes / 4, 1) * MINUTE) {
      const before = this.seen;
      this.seen = await this.look();
      if (this.seen.head !== before.head && (await endsWithCommit(requireRepository(this.project), before.head)))
        return "commit";
      if (this.seen.tree !== before.tree)
        this.dueAt = Math.min(this.dueAt, now + (this.work.record(minutes) ?? Infinity));
    }
    return now >= this.dueAt ? "timer" : null;
  }

  private async look(): Promise<SeenState> {
    this.lookedAt = this.project.now().getTime();
    const stamp = this.reflogStamp();
    const isMoving = stamp !== this.reflog;
    this.reflog = stamp;
    // Git writes the reflog a moment before it moves the branch.
    if (isMoving) await sleep(SETTLE_MILLISECONDS);
    const status = await readStatus(requireRepository(this.project));
    return { head: status.head, tree: (await digestOf(this.project, status, [])).tree };
  }

  private reflogStamp(): string {
    return headStamp(requireRepository(this.project));
  }

  private fail(error: unknown): null {
    if (!this.isFailing) this.options.onFailure(error);
    this.isFailing = true;
    return null;
  }
}
