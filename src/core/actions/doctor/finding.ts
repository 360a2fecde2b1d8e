/** A `problem` keeps saves from working; a `warning` is worth a look. */
export type Finding = {
  readonly code: string;
  readonly level: "ok" | "warning" | "problem";
  readonly message: string;
  readonly fix: string | null;
  /** The command of ours that carries out the fix. */
  readonly command: "cleanup" | "prune" | null;
};

export function fine(code: string, message: string): Finding {
  return { code, level: "ok", message, fix: null, command: null };
}

export function warning(code: string, message: string, fix: string, command: Finding["command"] = null): Finding {
  return { code, level: "warning", message, fix, command };
}

export function problem(code: string, message: string, fix: string | null): Finding {
  return { code, level: "problem", message, fix, command: null };
}
