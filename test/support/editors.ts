import type { TextChange } from "../../src/core/editors/window-client";
import type { TestRepo } from "./repo";

/** The far end of the window bridge, with its unsaved text in memory. The browser tests have the real one. */
export class Editors {
  /** By path. */
  readonly typed = new Map<string, string>();
  readonly untitled: string[] = [];

  constructor(private readonly repo: TestRepo) {}

  type(texts: Record<string, string>, ...untitled: string[]) {
    for (const [path, text] of Object.entries(texts)) this.typed.set(path, text);
    this.untitled.push(...untitled);
    return this;
  }

  saveAll() {
    this.repo.write(Object.fromEntries(this.typed));
    this.typed.clear();
  }

  discardAll() {
    this.typed.clear();
    this.untitled.length = 0;
  }

  /** Such as `{ "a.ts": "text", untitled: ["text"] }`. */
  texts(): Record<string, string | string[]> {
    return {
      ...Object.fromEntries(this.typed),
      ...(this.untitled.length > 0 && { untitled: this.untitled.toSorted() }),
    };
  }

  readonly capture = async () => ({
    state: { layout: null, groups: [], activeGroup: 0, breakpoints: [], terminals: [] },
    errors: [],
    unsaved: [
      ...[...this.typed].map(([path, text]) => ({ path, name: path, language: "plaintext", text })),
      ...this.untitled.map((text, index) => ({
        path: null,
        name: `Untitled-${index + 1}`,
        language: "plaintext",
        text,
      })),
    ],
  });

  readonly change = async (_root: string, changes: readonly TextChange[]) =>
    changes.filter((change) => !this.make(change)).map(({ path, name }) => path ?? name);

  private make({ path, before, after }: TextChange) {
    if (path === null) {
      if (before !== null && !this.untitled.includes(before)) return false;
      if (before !== null) this.untitled.splice(this.untitled.indexOf(before), 1);
      if (after !== null) this.untitled.push(after);
      return true;
    }
    if ((this.typed.get(path) ?? null) !== before || (after !== null && !this.repo.exists(path))) return false;
    if (after === null) this.typed.delete(path);
    else this.typed.set(path, after);
    return true;
  }
}
