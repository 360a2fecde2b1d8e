import { join } from "node:path";
import type * as vscode from "vscode";
import { lstatOrNull, readTextOrNull } from "../../core/base/files/read";
import type { EditorState } from "../../core/editors/model";
import { readCurrentBranch } from "../../core/git/head";
import type { Repository } from "../../core/git/repository";

const MOST_BRANCHES = 30;

/** The editors that were open on a branch, and the commit whose files they showed. */
export type BranchEditors = { readonly branch: string; readonly head: string | null; readonly state: EditorState };

/** Kept in the editor's own storage, so following branches writes nothing in the repository. */
export class BranchEditorStore {
  private readonly key: string;

  constructor(
    private readonly memento: vscode.Memento,
    root: string,
  ) {
    this.key = `branchEditors.v1:${root}`;
  }

  of(branch: string | null): BranchEditors | undefined {
    return this.all().find((each) => each.branch === branch);
  }

  async keep(editors: BranchEditors): Promise<void> {
    const others = this.all().filter(({ branch }) => branch !== editors.branch);
    await this.memento.update(this.key, [editors, ...others].slice(0, MOST_BRANCHES));
  }

  async clear(): Promise<void> {
    await this.memento.update(this.key, undefined);
  }

  private all(): BranchEditors[] {
    return this.memento.get<BranchEditors[]>(this.key, []);
  }
}

/**
 * Whether the files on disk are this branch's. A checkout holds the index's lock while it writes files, and then moves
 * HEAD, all before the window hears of it.
 */
export async function isSettledOn(repo: Repository, branch: string): Promise<boolean> {
  if (lstatOrNull(join(repo.gitDir, "index.lock"))) return false;
  if (repo.refFormat !== "files") return (await readCurrentBranch(repo)) === branch;
  // This is asked whenever the cursor rests, which is too often to start git for.
  return readTextOrNull(join(repo.gitDir, "HEAD"))?.trim() === `ref: refs/heads/${branch}`;
}
