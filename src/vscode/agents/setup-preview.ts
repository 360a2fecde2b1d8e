import * as vscode from "vscode";
import type { SetupPlan } from "../../core/actions/setup";

const SCHEME = "checkpoint-setup";
const TITLE = "Set-up Preview: Close to Continue";

/** Shows a set-up's files side by side, before and after, with nothing written yet. */
export class SetupPreview {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query) ?? "",
  });

  async showUntilClosed({ files }: SetupPlan): Promise<void> {
    const sides = files.map(({ path, before, after }) => [
      vscode.Uri.file(path),
      this.uriOf(path, before),
      this.uriOf(path, after),
    ]);
    const closed = new Promise<void>((resolve) => {
      const listener = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (!closed.some(isPreview) || vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(isPreview))) return;
        listener.dispose();
        resolve();
      });
    });
    await vscode.commands.executeCommand("vscode.changes", TITLE, sides);
    await vscode.commands.executeCommand("workbench.action.keepEditor");
    await closed;
    this.texts.clear();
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

function isPreview(tab: vscode.Tab): boolean {
  return tab.label.startsWith(TITLE);
}
