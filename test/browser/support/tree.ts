import type { Page } from "playwright-core";
import { exactly, retried, rowsLabelled, type Text, texts } from "./locators";

const CALM = 750;

/** The tree in the side bar. It draws only the rows in sight. */
export class Tree {
  constructor(private readonly page: Page) {}

  private get all() {
    return this.page.locator(".part.sidebar .monaco-list-row:visible");
  }

  /** Shows a view by its icon in the activity bar. */
  async show(name = "Checkpoints") {
    const icon = this.page.locator(`.action-label[aria-label^="${name}"]`);
    const item = this.page.locator(".part.activitybar .composite-bar .action-item", { has: icon });
    if ((await item.getAttribute("aria-expanded")) !== "true") await item.click();
    await this.page.locator(".part.sidebar .title-label", { hasText: name }).waitFor();
  }

  row(label: Text) {
    return rowsLabelled(this.all, label).first();
  }

  /** From top to bottom. `icon` is a codicon's name. */
  rows() {
    return this.all.evaluateAll((rows) =>
      rows
        .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
        .map((row) => ({
          label: row.querySelector(".label-name")?.textContent ?? "",
          description: row.querySelector(".label-description")?.textContent ?? "",
          level: Number(row.getAttribute("aria-level")),
          icon: /codicon-(\S+)/.exec(row.querySelector(".custom-view-tree-node-item-icon")?.className ?? "")?.[1],
        })),
    );
  }

  async labels() {
    return (await this.rows()).map((row) => row.label);
  }

  async description(label: Text) {
    return (await texts(this.row(label).locator(".label-description"))).join("");
  }

  /** The row as a screen reader says it, less its label and in lower case: "fresh, now" or "stale · 3d". */
  async state(label: Text) {
    const row = this.row(label);
    const [said, [name = ""]] = [await row.getAttribute("aria-label"), await texts(row.locator(".label-name"))];
    return (said ?? "").slice(`${name}, `.length).toLowerCase();
  }

  async click(label: Text) {
    await this.settle(label);
    await this.row(label).locator(".label-name").click();
  }

  async expand(label: Text) {
    const row = this.row(label);
    await retried(async (soon) => {
      if ((await row.getAttribute("aria-expanded")) !== "true") await row.locator(".monaco-tl-twistie").click(soon);
      await row.and(this.page.locator('[aria-expanded="true"]')).waitFor(soon);
    });
  }

  async clickInlineAction(label: Text, action: Text) {
    await this.settle(label);
    await retried(async (soon) => {
      await this.row(label).hover();
      await this.row(label).locator(".actions").getByLabel(exactly(action)).click(soon);
    });
  }

  /** Opens the row's context menu and gives its entries. */
  async openContextMenu(label: Text) {
    await this.settle(label);
    await retried(async (soon) => {
      await this.row(label).locator(".label-name").click({ button: "right" });
      await this.menuEntries.first().waitFor(soon);
    });
    return (await texts(this.menuEntries)).filter(Boolean);
  }

  async chooseFromContextMenu(label: Text, entry: Text) {
    await this.openContextMenu(label);
    const item = this.menuEntries.filter({ hasText: exactly(entry) });
    // A menu ignores the mouse for a moment after it opens, but never the keyboard.
    await item.hover();
    await this.page
      .locator(".monaco-menu .action-item.focused", { has: this.page.getByText(exactly(entry)) })
      .waitFor();
    await this.page.keyboard.press("Enter");
    await item.waitFor({ state: "hidden" });
  }

  /** The text of an empty view. */
  async welcome() {
    return (await texts(this.page.locator(".part.sidebar .welcome-view-content:visible"))).join(" ");
  }

  /** Clicks a button of the view's title, or of its welcome text. */
  async clickButton(name: Text) {
    const sidebar = this.page.locator(".part.sidebar");
    await sidebar.hover();
    await sidebar
      .getByRole("button", { name: exactly(name) })
      .first()
      .click();
  }

  /** Waits for the row, and then for the redrawing to stop: during a redraw VS Code cannot tell which row was clicked. */
  private async settle(label: Text) {
    await this.row(label).waitFor();
    await this.page.locator(".part.sidebar").evaluate(
      (sidebar, calm) =>
        new Promise<void>((resolve) => {
          let timer = setTimeout(done, calm);
          const observer = new MutationObserver(() => {
            clearTimeout(timer);
            timer = setTimeout(done, calm);
          });
          observer.observe(sidebar, { childList: true, subtree: true });
          function done() {
            observer.disconnect();
            resolve();
          }
        }),
      CALM,
    );
  }

  private get menuEntries() {
    return this.page.locator(".monaco-menu .action-label:visible");
  }
}
