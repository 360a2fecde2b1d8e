import { type FSWatcher, statSync, watch } from "node:fs";
import { basename } from "node:path";

/** Says whether a change to an entry of the folder matters. */
export type WatchRule = { readonly folder: string; readonly matters: (name: string) => boolean };

type Watched = { readonly watcher: FSWatcher; readonly identity: string };

/**
 * Watches single folders through Node. VS Code's own watcher sees nothing outside the workspace, skips most of `.git`,
 * and often misses a folder that was made together with its parent.
 */
export class FolderWatch {
  private readonly watched = new Map<string, Watched>();
  private rules: readonly WatchRule[] = [];
  private disposed = false;

  constructor(private readonly onChange: () => void) {}

  /** Watches those of the folders that exist now. Call it before reading them, so that no change falls between. */
  follow(rules: readonly WatchRule[]): void {
    if (this.disposed) return;
    this.rules = rules;
    const wanted = new Map(rules.map(({ folder }) => [folder, identityOf(folder)]));
    for (const [folder, { identity }] of this.watched) if (wanted.get(folder) !== identity) this.drop(folder);
    for (const [folder, identity] of wanted) if (identity && !this.watched.has(folder)) this.add(folder, identity);
  }

  dispose(): void {
    this.follow([]);
    this.disposed = true;
  }

  private add(folder: string, identity: string): void {
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => this.notice(folder, name));
      watcher.on("error", () => this.drop(folder));
      this.watched.set(folder, { watcher, identity });
    } catch {
      // It has just gone, or the system has no watch left. The next call tries again.
    }
  }

  private notice(folder: string, name: string | null): void {
    // A folder reports its own removal under its own name, and its watcher hears nothing after that.
    const mayBeGone = name === null || basename(name) === basename(folder);
    if (mayBeGone) this.drop(folder);
    if (mayBeGone || this.rules.some((rule) => rule.folder === folder && rule.matters(name))) this.onChange();
  }

  private drop(folder: string): void {
    this.watched.get(folder)?.watcher.close();
    this.watched.delete(folder);
  }
}

/** Tells a folder from one that later took its name. Null when there is none. */
function identityOf(folder: string): string | null {
  try {
    const stats = statSync(folder, { throwIfNoEntry: false });
    return stats?.isDirectory() ? `${stats.ino}:${stats.birthtimeMs}` : null;
  } catch {
    return null;
  }
}
