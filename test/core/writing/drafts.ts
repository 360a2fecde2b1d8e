import { NO_WORDS, type NoteDraft, type Observations } from "../../../src/core/notes/model";
import type { NoteFormat } from "../../../src/core/project/settings";

export const HEAD = "5be10c4f0a9d4b7e8c1f2a3b4c5d6e7f8a9b0c1d";
export const LATER = "7d41e0b9c2a84f6d0b3e5a7c9e1f2d4b6a8c0e13";

export const PATHS: Record<NoteFormat, string> = {
  "agent-handoff": ".agents/checkpoints/20260513-114233-chat-routing.md",
  memory: ".memory/checkpoints/2026-05-13T11-42-33.md",
  private: ".private/chat-routing.md",
  claude: ".claude/checkpoints/cp-2026-05-13-114233.md",
};

export const moment = (iso: string) => ({ iso, instant: Date.parse(iso), precision: "second" as const });

export const WORDS = {
  goal: "Route each chat to the nearest region",
  state: "Lookup works; the fallback is half made",
  context: "The owner wants no new service for this",
  next: ["Reproduce the timeout on staging", "Add the fallback's test"],
  verified: ["npm test passes, 188 tests"],
  notVerified: ["Behaviour under load"],
  decisions: ["Cache lookups for a minute"],
  open: ["Who owns the region table?"],
  avoid: ["Sticky sessions, which broke deploys"],
};

export function observations(changes: Partial<Observations> = {}): Observations {
  return {
    branch: "feat/routing",
    baseCommit: HEAD,
    inRepository: true,
    worktree: null,
    files: [
      { path: "src/router.ts", line: 42, code: " M" },
      { path: "docs/routing rules.md", line: null, code: null },
    ],
    changes: [{ code: " M", path: "src/router.ts" }],
    recentCommits: [{ id: HEAD, subject: "Look up a chat's region" }],
    remarks: ["2 editors were open."],
    ...changes,
  };
}

export function draft(changes: Partial<NoteDraft> = {}): NoteDraft {
  return {
    title: "Chat routing",
    createdAt: moment("2026-05-13T11:42:33+08:00"),
    expiresAt: moment("2026-06-12T11:42:33+08:00"),
    author: "codex",
    kind: "snapshot",
    folder: ".agents/checkpoints",
    words: NO_WORDS,
    observed: observations(),
    state: {
      fingerprints: [{ path: "src/router.ts", recorded: LATER, base: HEAD, line: 42 }],
      snapshot: "0a1b2c3d",
      savedAt: 1778643753123,
    },
    ...changes,
  };
}
