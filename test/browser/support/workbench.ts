import { resolve } from "node:path";
import type { Page } from "playwright-core";
import { name, publisher } from "../../../package.json";
import { openWindow } from "../../../scripts/support/window.mjs";
import { exactly, retried, rowsLabelled, type Text, texts } from "./locators";
import { QuickInput } from "./quick-input";
import { Tree } from "./tree";

export type WindowOptions = {
  /** A folder or a `.code-workspace` file. Without one the window is empty. */
  open?: string;
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
  trusted?: boolean;
  /** Device pixels for each CSS pixel. */
  scale?: number;
};

const DEADLINE = 45_000;
const THEMES = {
  light: { label: "Light Modern", marker: ".vs" },
  dark: { label: "Dark Modern", marker: ".vs-dark" },
  "high-contrast": { label: "Dark High Contrast", marker: ".hc-black" },
};
type Theme = keyof typeof THEMES;

/** A VS Code window, as a user sees it. Actions wait for their target; readers answer at once, so poll them. */
export class Workbench {
  page!: Page;
  tree!: Tree;
  quickInput!: QuickInput;
  private window?: Awaited<ReturnType<typeof openWindow>>;

  async open(vsix: string, options: WindowOptions) {
    this.window = await openWindow(vsix, options);
    this.page = this.window.page;
    this.page.setDefaultTimeout(DEADLINE);
    this.tree = new Tree(this.page);
    this.quickInput = new QuickInput(this.page);
  }

  async close() {
    await this.window?.close();
  }

  /** Runs a command by its whole title in the palette, such as "Checkpoint: Save". */
  async run(title: string) {
    await this.chooseInPalette(`>${title}`, title);
  }

  async openFile(path: string, line?: number, column = 1) {
    const file = path.split(/[\\/]/).at(-1) as string;
    await this.chooseInPalette(line ? `${path}:${line}:${column}` : path, file);
    await rowsLabelled(this.page.locator(".editor-group-container.active .tab.active"), file).waitFor();
    if (!line) return;
    // The tab shows before its editor takes the keyboard.
    await this.page.locator(`.monaco-editor[data-uri$="/${encodeURIComponent(file)}"]:focus-within`).waitFor();
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
  }

  /** The tabs of each editor group. */
  tabs() {
    return this.page.locator(".editor-group-container").evaluateAll((groups) =>
      groups.map((group) =>
        [...group.querySelectorAll(".tabs-container .tab")].map((tab) => ({
          label: tab.querySelector(".label-name")?.textContent ?? "",
          active: tab.classList.contains("active"),
          pinned: tab.classList.contains("sticky"),
          dirty: tab.classList.contains("dirty"),
        })),
      ),
    );
  }

  async tabLabels() {
    return (await this.tabs()).flat().map((tab) => tab.label);
  }

  tab(label: Text) {
    return rowsLabelled(this.page.locator(".tabs-container .tab"), label).first();
  }

  async activeTab() {
    return (await texts(this.page.locator(".editor-group-container.active .tab.active .label-name"))).join("");
  }

  /** Such as "Ln 7, Col 3". */
  async cursor() {
    return (await texts(this.page.locator('[id="status.editor.selection"]'))).join("");
  }

  /** The extension's status bar items, or the one with this id. */
  statusItem(id = "") {
    return this.page.locator(`.statusbar-item[id^="${publisher}.${name}.${id}"]`);
  }

  statusTexts() {
    return texts(this.statusItem());
  }

  toasts() {
    return texts(this.page.locator(".notification-toast .notification-list-item-message"));
  }

  async clickToastButton(message: Text, button: Text) {
    const has = this.page.locator(".notification-list-item-message", { hasText: exactly(message) });
    const toast = this.page.locator(".notification-toast", { has });
    await toast.locator(".monaco-button", { hasText: exactly(button) }).click();
  }

  /** Waits for a modal dialog and reads it. */
  async modal() {
    const dialog = this.page.locator(".monaco-dialog-box");
    await dialog.waitFor();
    const lines = (await dialog.locator(".dialog-message-container").innerText()).split("\n").filter(Boolean);
    const buttons = await texts(dialog.locator(".dialog-buttons .monaco-button"));
    return { message: lines[0], detail: lines.slice(1).join("\n"), buttons };
  }

  async answerModal(button: Text) {
    await this.page.locator(".monaco-dialog-box .monaco-button", { hasText: exactly(button) }).click();
  }

  /** The document of the visible webview. */
  get webview() {
    return this.page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async setTheme(theme: Theme) {
    const { label, marker } = THEMES[theme];
    // Like the palette, the list of themes closes when an editor takes the focus.
    await retried(async (soon) => {
      await this.run("Preferences: Color Theme");
      await this.quickInput.widget.getByPlaceholder(/Select Color Theme/).waitFor(soon);
      await this.quickInput.fill(label, soon);
      await this.quickInput.item(label).click(soon);
    });
    await this.page.locator(`.monaco-workbench${marker}`).waitFor();
    if (await this.page.locator("iframe.webview.ready:visible").count()) {
      await this.webview.locator(`body.vscode-${theme}`).waitFor();
    }
  }

  /** Saves out/screenshots/TITLE.png, and gives its path. */
  async screenshot(title: string) {
    const path = resolve("out", "screenshots", `${title.replace(/\W+/g, "-").slice(0, 100)}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  async screenshotInEachTheme(title: string) {
    for (const theme of ["high-contrast", "dark", "light"] as const) {
      await this.setTheme(theme);
      await this.screenshot(`${title} ${theme}`);
    }
  }

  private async chooseInPalette(query: string, label: string) {
    // The palette lists what exists when it opens, and closes when an editor takes the focus.
    await retried(async (soon) => {
      if (await this.quickInput.widget.count()) await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.quickInput.fill(query, soon);
      await this.quickInput.item(label).hover(soon);
      await this.quickInput.item(label).click(soon);
    });
  }
}
