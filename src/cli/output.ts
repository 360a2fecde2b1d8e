import { CheckpointError, messageOf, type Problem } from "../core/base/errors";
import { withoutControls } from "../core/base/text/words";
import type { GitRun } from "../core/git/run";

const STYLES = { bold: "1", dim: "2", red: "31", green: "32", yellow: "33", blue: "34", cyan: "36" } as const;
export type Style = keyof typeof STYLES;

// Styles travel through a text as marks that no note can know, and become escape codes only after cleaning.
const MARK = `\u{f0000}${Math.random().toString(36).slice(2, 10)}`;
const STYLE_MARK = new RegExp(`${MARK}(\\d+);`, "gu");

export function styled(style: Style, text: string): string {
  return `${MARK}${STYLES[style]};${text}${MARK}0;`;
}

function write(stream: NodeJS.WriteStream, text: string): void {
  const hasColour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  stream.write(`${withoutControls(text).replace(STYLE_MARK, hasColour ? "\x1b[$1m" : "")}\n`);
}

/** A result, on stdout. No control character in it reaches the terminal. */
export function print(text: string): void {
  write(process.stdout, text);
}

/** Anything that is not the result, on stderr. */
export function say(text: string): void {
  write(process.stderr, text);
}

export function printJson(value: unknown): void {
  // JSON.stringify escapes only the controls below U+0020.
  const json = JSON.stringify(value ?? null, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  process.stdout.write(`${json}\n`);
}

export function sayNotices(notices: readonly Problem[]): void {
  for (const { message } of notices) say(`${styled("yellow", "Note:")} ${message}`);
}

export function reportError(error: unknown, asJson: boolean): void {
  const { code, message, hint } =
    error instanceof CheckpointError
      ? error
      : { code: "unexpected", message: messageOf(error), hint: "Set CHECKPOINT_DEBUG=1 to see where it failed." };
  say(code === "cancelled" ? "Cancelled." : `${styled("red", "Error:")} ${message}`);
  if (hint) say(`Hint: ${hint}`);
  if (process.env.CHECKPOINT_DEBUG) console.error(error);
  if (asJson) printJson({ error: { code, message, hint } });
}

export function logGitRun({ args, exitCode, milliseconds }: GitRun): void {
  if (process.env.CHECKPOINT_DEBUG) say(`git ${args.join(" ")} (exit ${exitCode}, ${Math.round(milliseconds)} ms)`);
}
