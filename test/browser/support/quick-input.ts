import type { Page } from "playwright-core";
import { exactly, rowsLabelled, type Text, texts } from "./locators";

/** The one widget behind the palette, quick picks and input boxes. */
export class QuickInput {
  constructor(private readonly page: Page) {}

  get widget() {
    return this.page.locator(".quick-input-widget:visible");
  }

  get input() {
    return this.widget.locator(".quick-input-box input");
  }

  item(label: Text) {
    return rowsLabelled(this.widget.locator(".quick-input-list .monaco-list-row"), label).first();
  }

  labels() {
    return texts(this.widget.locator(".quick-input-list .monaco-list-row .label-name"));
  }

  async title() {
    return (await texts(this.widget.locator(".quick-input-title"))).join("");
  }

  /** The prompt, or the validation message. */
  async message() {
    return (await texts(this.widget.locator(".quick-input-message"))).join("");
  }

  /** Waits for the step whose title, prompt or placeholder matches. */
  async waitFor(text: Text) {
    const labels = this.widget.locator(".quick-input-title, .quick-input-message", { hasText: exactly(text) });
    await labels
      .or(this.widget.getByPlaceholder(exactly(text)))
      .first()
      .waitFor();
  }

  /** Replaces the text in one step. Playwright's `fill` takes two, and types into an editor that took the focus between. */
  async fill(text: string, options?: { timeout: number }) {
    const replace = (box: HTMLInputElement, value: string) => {
      box.value = value;
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    await this.input.evaluate(replace, text, options);
  }

  /** Waits for that step, replaces its text unless `answer` is left out, and presses Enter. For a list, use `pick`. */
  async answer(step: Text, answer?: string) {
    await this.waitFor(step);
    if (answer !== undefined) await this.fill(answer);
    await this.input.press("Enter");
  }

  async pick(label: Text) {
    await this.item(label).click();
  }

  async cancel() {
    await this.input.press("Escape");
    await this.widget.waitFor({ state: "hidden" });
  }
}
