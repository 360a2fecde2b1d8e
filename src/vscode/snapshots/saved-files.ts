import * as vscode from "vscode";
import { isRepoPath } from "../../core/base/files/paths";
import { parseObject } from "../../core/base/text/json";
import { isObjectId, readBlob } from "../../core/git/objects";
import { requireRepository } from "../../core/project/project";
import type { Content } from "../../core/snapshots/content";
import type { Host, OpenProject } from "../host";

export const SAVED_FILE_SCHEME = "checkpoint-snapshot";

/** A read-only version of a file. It has the file's own path, or a diff would show it as renamed. */
export function savedFileUri(
  open: OpenProject,
  path: string,
  content: Pick<Content, "id" | "form"> | null,
): vscode.Uri {
  const query = JSON.stringify({ root: open.project.root, path, id: content?.id ?? null, form: content?.form });
  return vscode.Uri.from({ scheme: SAVED_FILE_SCHEME, path: open.uriOf(path).path, query });
}

/** A file system rather than a text provider, so that images and other encodings can be compared too. */
export class SavedFiles implements vscode.FileSystemProvider {
  /** A blob never changes. */
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;

  constructor(private readonly host: Host) {}

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const { root, path, id, form } = parseObject(uri.query) ?? {};
    if (id === null) return new Uint8Array();
    const isValid = typeof id === "string" && isObjectId(id) && typeof path === "string" && isRepoPath(path);
    if (!isValid) throw vscode.FileSystemError.FileNotFound(uri);
    const open = await this.host.pickProject({ root: String(root) });
    if (!open) throw vscode.FileSystemError.FileNotFound(uri);
    return readBlob(requireRepository(open.project), id, form === "committed" ? path : undefined);
  }

  stat(): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0, permissions: vscode.FilePermission.Readonly };
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [string, vscode.FileType][] {
    return [];
  }

  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
