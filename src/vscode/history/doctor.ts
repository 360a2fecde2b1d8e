import * as vscode from "vscode";
import { type Finding, runDoctor } from "../../core/actions/doctor";
import { count } from "../../core/base/text/words";
import type { Host, OpenProject } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { ask, flash } from "../shell/messages";

const ICONS: Readonly<Record<Finding["level"], string>> = { problem: "error", warning: "warning", ok: "pass" };
const COPY: vscode.QuickPickItem = { label: "$(copy) Copy this report" };

type Item = vscode.QuickPickItem & { readonly finding?: Finding };

/** Lists the findings, the worst first. Picking one runs its fix where we have one, and else shows it whole. */
export async function doctor(host: Host, open: OpenProject): Promise<void> {
  const found = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Checking checkpoints" },
    () => runDoctor(open.project),
  );
  const findings = Object.keys(ICONS).flatMap((level) => found.filter((finding) => finding.level === level));
  const report = findings.map(({ level, message, fix }) => `${level}: ${message}${fix ? ` Fix: ${fix}` : ""}`);
  for (const line of report) host.log.info(asLine(line, 1000));
  const items = findings.map((finding): Item => {
    const detail = finding.command ? "Choose to review the fix." : finding.fix && asLabel(finding.fix);
    return { label: `$(${ICONS[finding.level]}) ${asLabel(finding.message)}`, detail: detail ?? undefined, finding };
  });
  const toFix = findings.filter(({ level }) => level !== "ok").length;
  const chosen: Item | undefined = await vscode.window.showQuickPick(
    [...items, { label: "", kind: vscode.QuickPickItemKind.Separator }, COPY],
    { title: "Checkpoint Doctor", placeHolder: toFix === 0 ? "All is well" : `${count(toFix, "thing")} to look at` },
  );
  const { finding } = chosen ?? {};
  if (finding?.command) {
    await vscode.commands.executeCommand(`checkpoints.${finding.command}`, { root: open.project.root });
  } else if (chosen === COPY || (finding?.fix && (await ask(finding.message, finding.fix, "Copy Report")))) {
    await vscode.env.clipboard.writeText(report.join("\n"));
    flash("Copied the report.");
  }
}
