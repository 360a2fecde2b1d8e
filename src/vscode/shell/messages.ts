import * as vscode from "vscode";
import { CheckpointError, describeFailure, messageOf, type Problem } from "../../core/base/errors";
import { withoutControls } from "../../core/base/text/words";
import { asLabel, asMessage } from "./inert";

// Every function here takes plain text, which may be a note's, and keeps it from becoming a link or an icon.

const FLASH_MILLISECONDS = 5000;
const SHOW_LOG = "Show Log";

export async function inform<T extends string>(message: string, ...buttons: T[]): Promise<T | undefined> {
  return vscode.window.showInformationMessage(asMessage(message), ...buttons);
}

export async function warn<T extends string>(message: string, ...buttons: T[]): Promise<T | undefined> {
  return vscode.window.showWarningMessage(asMessage(message), ...buttons);
}

/** A modal question. `detail` keeps its lines, and each button names its act. Undefined on Cancel. */
export async function ask<T extends string>(question: string, detail: string, ...buttons: T[]): Promise<T | undefined> {
  const options = { modal: true, detail: withoutControls(detail) };
  return vscode.window.showWarningMessage(asMessage(question), options, ...buttons);
}

/** Reports a success in the status bar for a moment, where it interrupts nobody. */
export function flash(message: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${asLabel(message, 100)}`, FLASH_MILLISECONDS);
}

/** One notification for all that an operation wants known, and none when there is nothing. */
export function showNotices(notices: readonly Problem[]): void {
  if (notices.length > 0) void warn(notices.map((notice) => notice.message).join(" "));
}

function isCancellation(error: unknown): boolean {
  return error instanceof vscode.CancellationError || (error instanceof CheckpointError && error.code === "cancelled");
}

export function logFailure(log: vscode.LogOutputChannel, error: unknown): void {
  log.error(error instanceof Error ? error : messageOf(error));
  if (error instanceof Error && error.cause !== undefined) log.error(`Caused by: ${messageOf(error.cause)}`);
}

/** Logs a failure and shows it with its hint. A cancellation is silent. */
export function showFailure(log: vscode.LogOutputChannel, error: unknown): void {
  if (isCancellation(error)) return;
  logFailure(log, error);
  const logSaysMore = !(error instanceof CheckpointError) || error.cause !== undefined;
  void vscode.window
    .showErrorMessage(asMessage(describeFailure(error)), ...(logSaysMore ? [SHOW_LOG] : []))
    .then((choice) => choice && log.show());
}

/** Long enough that quick work shows no notification at all. */
const PROGRESS_DELAY_MILLISECONDS = 1000;

/** Runs `work`; if it lasts, a notification shows `title` and the last step reported, with a Cancel button. */
export async function withProgress<T>(
  title: string,
  work: (signal: AbortSignal, report: (step: string) => void) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  let shown: vscode.Progress<{ message?: string }> | undefined;
  let message: string | undefined;
  const result = work(controller.signal, (step) => {
    message = asMessage(step);
    shown?.report({ message });
  });
  const timer = setTimeout(() => {
    const options = { location: vscode.ProgressLocation.Notification, title: asMessage(title), cancellable: true };
    void vscode.window.withProgress(options, async (progress, token) => {
      shown = progress;
      progress.report({ message });
      token.onCancellationRequested(() => controller.abort());
      await Promise.allSettled([result]);
    });
  }, PROGRESS_DELAY_MILLISECONDS);
  return result.finally(() => clearTimeout(timer));
}
