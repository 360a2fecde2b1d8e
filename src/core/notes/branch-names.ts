/**
 * Git allows names that a note cannot hold bare, such as `none`, `(x)` or one with a wide space. Those are written as
 * git itself spells them in full, with what does not print as an escape. No branch's name has a backslash.
 */
export const FULL_BRANCH = /^refs\/heads\/\S+/;

export function inFull(name: string): string {
  const escaped = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `refs/heads/${name.replace(/[\s\p{Cc}\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu, escaped)}`;
}

/** The name that a bare or a full one stands for. */
export function branchNamed(written: string): string {
  if (!FULL_BRANCH.test(written)) return written;
  const unescaped = (_: string, code?: string): string => (code ? String.fromCharCode(Number.parseInt(code, 16)) : "");
  return written.slice("refs/heads/".length).replace(/\\(?:u([0-9a-f]{4}))?/g, unescaped);
}
