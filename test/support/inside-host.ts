import { appendFileSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, relative, resolve } from "node:path";
import { format } from "node:util";
import * as vscode from "vscode";
import { name, publisher } from "../../package.json";
import { removeTemporaryFolders } from "./repo";

export const extension = vscode.extensions.getExtension(`${publisher}.${name}`) as vscode.Extension<unknown>;

/** Tells the process that started this host. */
export function report(event: { kind: string; [detail: string]: unknown }) {
  appendFileSync(process.env.CHECKPOINT_TEST_REPORTS as string, `${JSON.stringify(event)}\n`);
}

/** Prints a line in the terminal that runs the tests. The host's own console goes to the window. */
export function print(...values: unknown[]) {
  report({ kind: "print", text: format(...values) });
}

/** Runs `work` once the extension is active, and reports how it ended. */
export async function runReported(work: () => Promise<void>) {
  try {
    report({ kind: "start", version: vscode.version });
    await extension.activate();
    await work();
    removeTemporaryFolders();
    report({ kind: "end" });
  } catch (error) {
    report({ kind: "crash", stack: sourceStack(error) });
  }
}

/** The error's stack, with each place in this bundle turned into its place in the source. */
export function sourceStack(error: unknown) {
  const map = new SourceMap(JSON.parse(readFileSync(`${__filename}.map`, "utf8")));
  const stack = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return stack
    .split("\n")
    .filter((line) => !/^\s+at /.test(line) || line.includes(extension.extensionPath))
    .map((line) => {
      const [place, row, column] = /:(\d+):(\d+)(?=\)?$)/.exec(line) ?? [];
      const entry = map.findEntry(Number(row) - 1, Number(column) - 1);
      if (!place || !line.includes(__filename) || !("originalSource" in entry)) return line;
      const source = relative(extension.extensionPath, resolve(dirname(__filename), entry.originalSource));
      return line.replace(__filename + place, `${source}:${entry.originalLine + 1}`);
    })
    .join("\n");
}
