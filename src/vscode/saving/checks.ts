import * as vscode from "vscode";
import { approve, checksToRun, describeForApproval, runChecks, unapprovedAmong } from "../../core/actions/checks";
import { describeAge } from "../../core/base/text/time";
import { count, nameSome, withoutControls } from "../../core/base/text/words";
import { describeCheckStatus } from "../../core/checkpoints/checks";
import { shownCommand } from "../../core/notes/check-lines";
import type { CheckCommand } from "../../core/notes/model";
import type { Host, OpenProject, Target } from "../host";
import { saveOpenNote } from "../shell/editing";
import { asLine } from "../shell/inert";
import { ask, flash, inform, showNotices, warn, withProgress } from "../shell/messages";
import { refreshed, textField } from "../shell/pick";
import { pickCheck } from "./check-picker";
import { pickToRewrite } from "./pick";

/** Runs checks on a click, with their output in a channel of its own. */
export class Checks {
  private channel: vscode.OutputChannel | undefined;
  private readonly running = new Set<OpenProject>();

  constructor(private readonly host: Host) {}

  /** All of a checkpoint's checks, or the one that the argument names. */
  async verify(argument: unknown): Promise<void> {
    const target = await pickToRewrite(this.host, argument, "Run Checks");
    if (!target) return;
    const { project } = target.open;
    const all = checksToRun(project, target.checkpoint);
    if (all.length === 0) return this.addTo(target);
    const named = all.filter(({ command }) => command === textField(argument, "command"));
    const checks = named.length > 0 ? named : all;
    const unapproved = unapprovedAmong(project, checks);
    if (unapproved.length > 0 && !(await askToRun(unapproved))) return;
    await approve(project, unapproved);
    await this.run(target, checks);
  }

  async add(argument: unknown): Promise<void> {
    const target = await pickToRewrite(this.host, argument, "Add a Check");
    if (target) await this.addTo(target);
  }

  async addTo(target: Target): Promise<void> {
    const { project } = target.open;
    // A refusal comes before the question, so that it costs nothing typed.
    checksToRun(project, target.checkpoint);
    const check = await pickCheck(project);
    if (!check) return;
    checksToRun(project, target.checkpoint, [check]);
    await approve(project, [check]);
    await this.run(target, [check]);
  }

  /** The last lines of the last run, as the note has them. */
  async showOutput(argument: unknown): Promise<void> {
    const target = await this.host.pickCheckpoint(argument, { title: "Show a Check's Output" });
    if (!target) return;
    const output = this.output();
    output.show(true);
    if (this.running.size > 0) return;
    const command = textField(argument, "command");
    const blocks = target.checkpoint.checks
      .filter((check) => command === undefined || check.command === command)
      .map((check) => {
        const age = check.run && ` (${describeAge(check.run.at, target.open.project.now())})`;
        const lines = [`$ ${shownCommand(check)}`, check.run?.output, `${describeCheckStatus(check)}${age ?? ""}`];
        return lines.filter(Boolean).join("\n");
      });
    output.replace(`${withoutControls(blocks.join("\n\n"))}\n`);
  }

  private async run(target: Target, checks: readonly CheckCommand[]): Promise<void> {
    const { open } = target;
    const output = this.output();
    output.show(true);
    if (this.running.has(open)) return void inform("Checks are already running here.");
    if (this.running.size === 0) output.clear();
    this.running.add(open);
    try {
      await saveOpenNote(target.checkpoint);
      const unsaved = this.unsavedIn(open);
      if (unsaved.length > 0) output.appendLine(`Unsaved text in ${nameSome(unsaved)} is not part of this run.\n`);
      const { checkpoint } = await refreshed(target);
      const verified = await withProgress("Running checks", (signal, report) =>
        runChecks(open.project, checkpoint, checks, {
          signal,
          onStart: (check) => {
            report(asLine(shownCommand(check), 80));
            output.appendLine(`$ ${shownCommand(check)}`);
          },
          onOutput: (text) => output.appendLine(text),
          onEnd: (result) => output.appendLine(`${result}\n`),
        }),
      );
      showNotices(verified.notices);
      const failed = verified.failed.map((check) => asLine(shownCommand(check), 60));
      if (failed.length > 0) void warn(`${failed.length === 1 ? "A check" : "Checks"} failed: ${nameSome(failed)}`);
      else flash(`${count(checks.length, "check")} passed`);
    } catch (error) {
      output.appendLine("stopped");
      throw error;
    } finally {
      this.running.delete(open);
      await open.refresh();
    }
  }

  private unsavedIn(open: OpenProject): string[] {
    return vscode.workspace.textDocuments
      .filter(({ isDirty, uri }) => isDirty && this.host.projectOf(uri) === open)
      .map(({ uri }) => vscode.workspace.asRelativePath(uri));
  }

  private output(): vscode.OutputChannel {
    if (!this.channel) {
      this.channel = vscode.window.createOutputChannel("Checkpoint Checks");
      this.host.context.subscriptions.push(this.channel);
    }
    return this.channel;
  }
}

/** Every command is shown whole, however many lines that takes. */
async function askToRun(checks: readonly CheckCommand[]): Promise<boolean> {
  const [what, they] =
    checks.length === 1 ? ["this command", "It comes"] : [`these ${checks.length} commands`, "They come"];
  const why = `${they} from the note, which an agent or a teammate may have written. You are asked once in this clone.`;
  const detail = [...checks.map(describeForApproval), "", why].join("\n");
  return (await ask(`Run ${what}?`, detail, "Approve and Run")) !== undefined;
}
