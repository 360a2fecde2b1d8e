import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { findFileInside, isRepoPath } from "../../core/base/files/paths";
import { parseObject } from "../../core/base/text/json";
import { isObjectId, readBlob } from "../../core/git/objects";
import { requireRepository } from "../../core/project/project";
import type { Content } from "../../core/snapshots/content";
import type { Host, OpenProject } from "../host";
import { describeBinary, seemsBinary, sizeIfBinary } from "./binary";

export const SAVED_FILE_SCHEME = "checkpoint-snapshot";

/** The shape that `vscode.changes` takes: a row's file, then its two sides. */
export type Change = [file: vscode.Uri, before: vscode.Uri | undefined, after: vscode.Uri | undefined];

type Version = Pick<Content, "id" | "form"> & { readonly bytes?: Buffer };

/** The versions that git does not have, such as a planned merge, by id. A diff reads them as it opens. */
const unstored = new Map<string, Buffer>();
const KEPT_MILLISECONDS = 10 * 60_000;

/** A read-only version of a file. It has the file's own path, or a diff would show it as renamed. */
export function savedFileUri(open: OpenProject, path: string, content: Version | null): vscode.Uri {
  if (content?.bytes && !unstored.has(content.id)) {
    unstored.set(content.id, content.bytes);
    setTimeout(() => unstored.delete(content.id), KEPT_MILLISECONDS).unref();
  }
  const query = JSON.stringify({ root: open.project.root, path, id: content?.id ?? null, form: content?.form });
  return vscode.Uri.from({ scheme: SAVED_FILE_SCHEME, path: open.uriOf(path).path, query });
}

/** The file as it is on disk, whatever its editor holds. */
export function fileOnDiskUri(open: OpenProject, path: string): vscode.Uri {
  const query = JSON.stringify({ root: open.project.root, path, form: "disk" });
  return vscode.Uri.from({ scheme: SAVED_FILE_SCHEME, path: open.uriOf(path).path, query });
}

/** An untitled editor is no file, so it is never shown as added or deleted. */
export function untitledChange(open: OpenProject, name: string, before: Version | null, after: Version | null): Change {
  const path = isRepoPath(name) ? name : "Untitled";
  const [left, right] = [savedFileUri(open, path, before), savedFileUri(open, path, after)];
  return [before ? left : right, left, right];
}

/** The multi-file diff editor drops a binary file without a word, so a line of text stands in for each such side. */
export async function showChanges(title: string, changes: readonly Change[]): Promise<void> {
  const listed = (uri: vscode.Uri | undefined, side: string): vscode.Uri | undefined => {
    if (uri?.scheme === SAVED_FILE_SCHEME)
      return uri.with({ query: JSON.stringify({ ...parseObject(uri.query), side }) });
    const size = uri?.scheme === "file" ? sizeIfBinary(uri.fsPath) : null;
    return size === null ? uri : uri?.with({ scheme: SAVED_FILE_SCHEME, query: JSON.stringify({ size, side }) });
  };
  const rows = changes.map(([file, before, after]) => [file, listed(before, "before"), listed(after, "after")]);
  await vscode.commands.executeCommand("vscode.changes", title, rows);
}

/** A file system rather than a text provider, so that images and other encodings can be compared too. */
export class SavedFiles implements vscode.FileSystemProvider {
  /** A blob never changes. */
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;

  constructor(private readonly host: Host) {}

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const { size, side } = parseObject(uri.query) ?? {};
    if (typeof size === "number") return describeBinary(size, String(side));
    const bytes = await this.readVersion(uri);
    return typeof side === "string" && seemsBinary(bytes) ? describeBinary(bytes.length, side) : bytes;
  }

  private async readVersion(uri: vscode.Uri): Promise<Buffer> {
    const { root, path, id, form } = parseObject(uri.query) ?? {};
    if (id === null) return Buffer.alloc(0);
    const bytes = form === "merged" ? unstored.get(String(id)) : undefined;
    if (bytes) return bytes;
    const open = await this.host.pickProject({ root: String(root) });
    if (!open || typeof path !== "string" || !isRepoPath(path)) throw vscode.FileSystemError.FileNotFound(uri);
    const onDisk = form === "disk" ? findFileInside(open.project.root, path) : undefined;
    if (onDisk !== undefined) return onDisk ? readFile(onDisk.absolute) : Buffer.alloc(0);
    if (form === "merged" || typeof id !== "string" || !isObjectId(id)) throw vscode.FileSystemError.FileNotFound(uri);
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
