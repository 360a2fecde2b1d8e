import type { Problem } from "../../base/errors";
import { findCredentials, maskCredentials, REDACTED } from "../../base/secrets/credentials";
import { nameSome, oneLine, shorten, withoutControls } from "../../base/text/words";
import type { Breakpoint } from "../../editors/model";
import { FULL_BRANCH, inFull } from "../branch-names";
import type { Observations, RecordedCheck, SavedState, Words } from "../model";
import { branchIn } from "../read/values";

const LONGEST_SENTENCE = 500;
const MOST_REMARKS = 30;

const PLACES: Readonly<Record<keyof Words, string>> = {
  goal: "the goal",
  state: "the state",
  context: "the context",
  next: "a next step",
  verified: "a check",
  notVerified: "a check",
  decisions: "a decision",
  open: "an open question",
  avoid: "what not to redo",
};

/** The way into a note for all text: it takes out credentials and control characters, and remembers where. */
export class Cleaner {
  private readonly redactions = new Set<string>();

  get notices(): Problem[] {
    if (this.redactions.size === 0) return [];
    return [{ code: "redacted", message: `Replaced ${nameSome([...this.redactions])} with ${REDACTED}.` }];
  }

  text(raw: string, place: string): string {
    const unixLines = raw.replace(/\r\n?|[\u2028\u2029]/g, "\n");
    // A terminal's colour codes come along with pasted output, and mean nothing here.
    const text = withoutControls(unixLines.replace(/\p{Cc}(?<!\s)\[[\d;]*m/gu, "")).replace(/\p{Cs}/gu, "\ufffd");
    for (const { kind } of findCredentials(text)) this.redactions.add(`${kind} in ${place}`);
    return maskCredentials(text)
      .split("\n")
      .map((line) => line.trimEnd())
      .join("\n")
      .trim();
  }

  line(raw: string, place: string): string {
    return this.text(oneLine(raw), place);
  }

  /** In full where the bare name would be read as something else. */
  branch(name: string): string {
    const isPlain = branchIn(name)?.text === name && inFull(name) === `refs/heads/${name}` && !FULL_BRANCH.test(name);
    return this.line(isPlain || name === "" ? name : inFull(name), "the branch's name");
  }

  /** Blank words are dropped. */
  words(words: Partial<Words>): Words {
    const one = (field: "goal" | "state" | "context"): string | null =>
      this.text(words[field] ?? "", PLACES[field]) || null;
    const many = (field: Exclude<keyof Words, "goal" | "state" | "context">): string[] =>
      (words[field] ?? []).map((text) => this.text(text, PLACES[field])).filter(Boolean);
    return {
      goal: one("goal"),
      state: one("state"),
      context: one("context"),
      next: many("next"),
      verified: many("verified"),
      notVerified: many("notVerified"),
      decisions: many("decisions"),
      open: many("open"),
      avoid: many("avoid"),
    };
  }

  /** The paths that come back are for showing; the state comment has the exact ones. */
  observations(observed: Observations): Observations {
    const sentence = (text: string, place: string): string => shorten(this.line(text, place), LONGEST_SENTENCE);
    const withShownPath = <T extends { readonly path: string }>(file: T): T => ({
      ...file,
      path: this.text(file.path.replace(/[\n\r\u2028\u2029]/g, "\ufffd"), "a file's name"),
    });
    const cut = observed.remarks.length - MOST_REMARKS;
    return {
      ...observed,
      branch: observed.branch && this.branch(observed.branch),
      worktree: observed.worktree && sentence(observed.worktree, "the worktree's name"),
      files: observed.files.map(withShownPath),
      changes: observed.changes.map(withShownPath),
      recentCommits: observed.recentCommits
        .slice(0, 5)
        .map(({ id, subject }) => ({ id, subject: sentence(subject, "a commit's subject") })),
      remarks: [
        ...observed.remarks.slice(0, MOST_REMARKS).map((remark) => sentence(remark, "what the editor showed")),
        ...(cut > 0 ? [`${cut} more of these were left out.`] : []),
      ],
    };
  }

  checks(checks: readonly RecordedCheck[]): RecordedCheck[] {
    return checks.map((check) => ({ ...check, command: this.verbatim(check.command, "a check's command") }));
  }

  state(state: SavedState): SavedState {
    const { editors, session, checks } = state;
    return {
      ...state,
      ...(session !== undefined && { session: this.verbatim(session, "the session's name") }),
      ...(checks && { checks: this.checks(checks) }),
      ...(editors && {
        editors: {
          ...editors,
          breakpoints: editors.breakpoints.map((breakpoint) => this.breakpoint(breakpoint)),
          terminals: editors.terminals.map((it) => ({ ...it, name: this.verbatim(it.name, "a terminal's name") })),
        },
      }),
    };
  }

  private verbatim(text: string, place: string): string {
    return findCredentials(text).length === 0 ? text : this.text(text, place);
  }

  /** One whose code was redacted would no longer do what it did, so it comes back disabled. */
  private breakpoint(breakpoint: Breakpoint): Breakpoint {
    let cleaned = breakpoint;
    for (const part of ["condition", "hitCondition", "logMessage"] as const) {
      const code = breakpoint[part];
      const safe = code && this.verbatim(code, "a breakpoint");
      if (safe !== code) cleaned = { ...cleaned, [part]: safe, enabled: false };
    }
    return cleaned;
  }
}
