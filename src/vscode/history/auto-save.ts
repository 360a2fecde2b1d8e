import * as vscode from "vscode";
import {
  ActiveWork,
  type AutomaticResult,
  endsWithCommit,
  isAutoSaveOn,
  saveAutomatic,
} from "../../core/actions/automatic";
import { describeFailure } from "../../core/base/errors";
import type { AutomaticTrigger } from "../../core/notes/model";
import type { Host, OpenProject } from "../host";
import { logFailure, warn } from "../shell/messages";
import { OwedSave } from "./owed-save";

const RUN_DOCTOR = "Run Doctor";

/** Takes one project's automatic checkpoints. It holds a timer only while someone is at work. */
export class AutoSaver {
  private readonly work: ActiveWork;
  private readonly owed: OwedSave;
  private timer: NodeJS.Timeout | undefined;
  private queue: Promise<void> = Promise.resolve();
  private isFailing = false;
  private isClosing = false;

  constructor(
    private readonly host: Host,
    private readonly open: OpenProject,
  ) {
    this.work = new ActiveWork(open.project.now);
    this.owed = new OwedSave(host, open.project.root);
  }

  /** Makes up for the save that the last window could not finish as it closed. */
  catchUp(): void {
    if (this.owed.exists()) void this.save("close");
    else this.owed.record();
  }

  /** Runs on every keystroke, so it only counts. */
  noticeWork(): void {
    const wait = this.work.record(this.open.project.settings.autoSaveMinutes);
    if (wait !== null) this.timer ??= setTimeout(() => void this.save("timer"), wait);
  }

  noticeHeadMove(earlier: string | null): void {
    const { repo } = this.open.project;
    if (!repo) return;
    endsWithCommit(repo, earlier).then(
      (isCommit) => (isCommit ? this.save("commit") : undefined),
      (error: unknown) => logFailure(this.host.log, error),
    );
  }

  /** The window shows and logs nothing any more, so a failure here is left to `catchUp`. */
  close(): Promise<void> {
    this.isClosing = true;
    return this.save("close");
  }

  stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private save(trigger: AutomaticTrigger): Promise<void> {
    this.stopTimer();
    this.work.reset();
    this.queue = this.queue.then(() => this.saveNow(trigger)).catch((error) => this.reportFailure(error));
    return this.queue;
  }

  private async saveNow(trigger: AutomaticTrigger): Promise<void> {
    const { project, state } = this.open;
    // Another window on this project may have settled it on closing.
    this.owed.record();
    const result = (await isAutoSaveOn(project, state?.checkpoints ?? []))
      ? await saveAutomatic(project, { trigger, editors: await this.host.captureEditors(project) })
      : null;
    if (this.isClosing) {
      if (result?.kind !== "skipped" || result.why === "unchanged") this.owed.settle();
    } else if (result) {
      this.host.log.info(`Automatic save (${trigger}): ${describeResult(result)}`);
      if (result.kind === "saved") this.isFailing = false;
    }
  }

  /** Says so once, and again only after a save has worked. */
  private reportFailure(error: unknown): void {
    if (this.isClosing) return;
    logFailure(this.host.log, error);
    if (this.isFailing) return;
    this.isFailing = true;
    void warn(`Automatic checkpoints are failing. ${describeFailure(error)}`, RUN_DOCTOR).then(
      (choice) => choice && vscode.commands.executeCommand("checkpoints.doctor", { root: this.open.project.root }),
    );
  }
}

function describeResult(result: AutomaticResult): string {
  if (result.kind === "skipped") return result.message;
  return [`saved ${result.checkpoint.id}.`, ...result.notices.map(({ message }) => message)].join(" ");
}
