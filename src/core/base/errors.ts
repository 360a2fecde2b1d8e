/** A failure that a person can act on. Faces show the message and the hint; the cause goes to a log. */
export class CheckpointError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string | null = null,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = "CheckpointError";
  }
}

/** Something that is wrong with an input, but costs only a part of the result. Lines count from 1. */
export type Problem = { readonly code: string; readonly message: string; readonly line?: number };

export function errnoOf(error: unknown): string | null {
  // Not `instanceof Error`: errors from Node's own modules may come from another realm.
  const code: unknown = typeof error === "object" && error !== null && "code" in error ? error.code : null;
  return typeof code === "string" ? code : null;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function noFolder(folder: string): CheckpointError {
  return new CheckpointError("no-folder", `There is no folder at ${folder}.`, "Check the path.");
}

export function diskFull(what: string, cause: unknown): CheckpointError {
  return new CheckpointError("disk-full", `Cannot write ${what}: the disk is full.`, "Free some space and try again.", {
    cause,
  });
}

export function readOnly(what: string, cause: unknown): CheckpointError {
  return new CheckpointError(
    "read-only",
    `Cannot write ${what}: it is read-only here.`,
    "Check its permissions. Inside an agent's sandbox, use the checkpoint MCP server's save tool, which runs outside it.",
    { cause },
  );
}

/** Names the cause of a failed write to `what`, a path or a short phrase. */
export function writeFailure(error: unknown, what: string): CheckpointError {
  if (error instanceof CheckpointError) return error;
  switch (errnoOf(error)) {
    case "ENOSPC":
    case "EDQUOT":
      return diskFull(what, error);
    case "EROFS":
    case "EACCES":
    case "EPERM":
      return readOnly(what, error);
    case "ENOTDIR":
    case "EEXIST":
      return new CheckpointError(
        "write-failed",
        `Cannot write ${what}: a file stands where a folder is needed.`,
        "Move that file away and try again.",
        { cause: error },
      );
    default:
      return new CheckpointError("write-failed", `Cannot write ${what}: ${messageOf(error)}`, null, { cause: error });
  }
}

export function cancelled(): CheckpointError {
  return new CheckpointError("cancelled", "Cancelled.");
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw cancelled();
}

/** What failed, then what to try. */
export function describeFailure(error: unknown): string {
  return error instanceof CheckpointError && error.hint ? `${error.message} ${error.hint}` : messageOf(error);
}
