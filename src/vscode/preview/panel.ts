import * as vscode from "vscode";
import type { Host, OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { logFailure, showFailure } from "../shell/messages";
import { textField } from "../shell/pick";
import type { Action } from "./actions";
import { messageFor, type Page, renderDocument } from "./document";

/** What the panel shows. It is asked again whenever its project changes. */
export type Subject = {
  readonly id: string;
  readonly open: OpenProject;
  /** The same subject once its folder has been opened anew, as after trusting the workspace. */
  readonly inProject: (open: OpenProject) => Subject;
  readonly render: () => Promise<Page>;
  readonly perform: (action: Action) => Promise<unknown>;
};

export const VIEW_TYPE = "checkpoints.preview";
const LONGEST_TAB_TITLE = 40;

/** The one webview. It renders only while it can be seen. */
export class PreviewPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  private shown: { readonly subject: Subject; readonly page: Page } | undefined;
  private renderings = 0;

  constructor(private readonly host: Host) {}

  async show(subject: Subject, preserveFocus: boolean): Promise<void> {
    this.subject = subject;
    if (this.panel) this.panel.reveal(undefined, preserveFocus);
    else this.panel = this.create(preserveFocus);
    await this.render();
  }

  /** The project changed. */
  update(open: OpenProject): void {
    if (this.subject?.open.project.root !== open.project.root) return;
    if (this.subject.open !== open) this.subject = this.subject.inProject(open);
    if (this.panel?.visible) this.renderQuietly();
  }

  /** Takes over the tab that the window kept across a reload. */
  revive(panel: vscode.WebviewPanel, subject: Subject): void {
    this.panel?.dispose();
    this.subject = subject;
    this.panel = this.equip(panel);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(preserveFocus: boolean): vscode.WebviewPanel {
    const where = { viewColumn: vscode.ViewColumn.Active, preserveFocus };
    return this.equip(vscode.window.createWebviewPanel(VIEW_TYPE, "Checkpoint", where, { enableFindWidget: true }));
  }

  private equip(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    const media = vscode.Uri.joinPath(this.host.context.extensionUri, "media");
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [media] };
    panel.iconPath = vscode.Uri.joinPath(media, "preview.svg");
    const address = (name: string): string => panel.webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
    panel.webview.html = renderDocument(address("preview.css"), address("preview.js"));
    panel.webview.onDidReceiveMessage((message: unknown) => this.receive(message));
    panel.onDidDispose(() => {
      this.panel = this.subject = this.shown = undefined;
    });
    return panel;
  }

  private receive(message: unknown): void {
    const type = textField(message, "type");
    // The page starts afresh each time that its tab comes to the front.
    if (type === "ready") this.renderQuietly();
    if (type !== "act" || !this.shown || textField(message, "page") !== this.shown.subject.id) return;
    const action = this.shown.page.actions.find(textField(message, "key"));
    if (action) this.shown.subject.perform(action).catch((error: unknown) => showFailure(this.host.log, error));
  }

  private renderQuietly(): void {
    this.render().catch((error: unknown) => logFailure(this.host.log, error));
  }

  private async render(): Promise<void> {
    const { subject } = this;
    if (!subject) return;
    const rendering = ++this.renderings;
    const page = await subject.render();
    if (rendering !== this.renderings || !this.panel) return;
    this.shown = { subject, page };
    this.panel.title = asLine(page.title, LONGEST_TAB_TITLE);
    void this.panel.webview.postMessage({ ...messageFor(subject.id, page), root: subject.open.project.root });
  }
}
