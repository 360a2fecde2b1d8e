import type { FileRef } from "../../core/notes/model";
import { type Content, type Html, html } from "./html";

/**
 * What a click in the page can ask for. `command` is the part after `checkpoints.`, and `with` goes into its argument.
 * A `file` is named as it was at the save, and a `place` as it is now.
 */
export type Action =
  | { readonly kind: "command"; readonly command: string; readonly with?: Readonly<Record<string, string>> }
  | { readonly kind: "file" | "place"; readonly file: FileRef }
  | { readonly kind: "changes"; readonly path: string }
  | { readonly kind: "commit"; readonly id: string }
  | { readonly kind: "checkpoint"; readonly path: string };

/**
 * The actions that one rendering offers. The page holds only their keys, so that whatever it sends back, nothing
 * can happen that was not offered. A key outlasts a rendering, which lets the page keep its focus.
 */
export class Actions {
  private readonly offered = new Map<string, Action>();

  button(action: Action, label: Content, look: string, tooltip?: string): Html {
    const title = tooltip && html` title="${tooltip}"`;
    return html`<button type="button" class="${look}" data-action="${this.offer(action)}"${title}>${label}</button>`;
  }

  link(action: Action, label: Content, tooltip?: string): Html {
    return html`${this.linkStart(action, tooltip)}${label}</a>`;
  }

  linkStart(action: Action, tooltip?: string): Html {
    return html`<a href="#" data-action="${this.offer(action)}"${tooltip && html` title="${tooltip}"`}>`;
  }

  find(key: unknown): Action | undefined {
    return typeof key === "string" ? this.offered.get(key) : undefined;
  }

  private offer(action: Action): string {
    const key = Buffer.from(JSON.stringify(action)).toString("base64url");
    this.offered.set(key, action);
    return key;
  }
}
