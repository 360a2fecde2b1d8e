import * as vscode from "vscode";
import type { SetupPlan } from "../../core/agents/setup/plan";

const SCHEME = "checkpoint-setup";
const TITLE = "Coding Agent Set-up";

/** Shows a set-up's files side by side, before and after, with nothing written yet. */
export class SetupPreview {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query) ?? "",
  });

  async showWhile<T>({ files }: SetupPlan, decide: () => Promise<T>): Promise<T> {
    const sides = files.map(({ path, before, after }) => [
      vscode.Uri.file(path),
      this.uriOf(path, before),
      this.uriOf(path, after),
    ]);
    await vscode.commands.executeCommand("vscode.changes", TITLE, sides);
    try {
      return await decide();
    } finally {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(`${TITLE} (`)));
      this.texts.clear();
    }
  }

  dispose(): void {
    this.registration.dispose();
  }

  private uriOf(path: string, text: string | null): vscode.Uri | undefined {
    if (text === null) return undefined;
    // The editor keeps a document for each address, so every text gets a new one.
    const query = String(this.shown++);
    this.texts.set(query, text);
    return vscode.Uri.file(path).with({ scheme: SCHEME, query });
  }
}
