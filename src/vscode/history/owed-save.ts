import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lstatOrNull } from "../../core/base/files/read";
import type { Host } from "../host";
import { logFailure } from "../shell/messages";

/**
 * Stands from a window's start until its save at closing, so one that is found at a start tells of a crash or a failed
 * save. It is a file in the extension's storage, since a closing window can no longer write a memento.
 */
export class OwedSave {
  private readonly file: string;

  constructor(
    private readonly host: Host,
    root: string,
  ) {
    const name = createHash("sha256").update(root).digest("hex").slice(0, 16);
    this.file = join(host.context.globalStorageUri.fsPath, "owed-saves", name);
  }

  exists(): boolean {
    return lstatOrNull(this.file) !== null;
  }

  record(): void {
    try {
      mkdirSync(dirname(this.file), { recursive: true });
      writeFileSync(this.file, "");
    } catch (error) {
      logFailure(this.host.log, error);
    }
  }

  settle(): void {
    rmSync(this.file, { force: true });
  }
}
