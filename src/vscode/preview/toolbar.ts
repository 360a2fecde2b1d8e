import type { JudgedCheckpoint } from "../../core/freshness/model";
import { canUpdate } from "../shell/verdicts";
import type { Actions } from "./actions";
import { type Html, html } from "./html";
import { icon } from "./icons";

/** What decides which actions apply. */
type Abilities = {
  readonly checkpoint: JudgedCheckpoint;
  readonly hasGit: boolean;
  readonly snapshotEdits: number | null;
  readonly gone: string | null;
};

type Tool = { readonly command: string; readonly label: string; readonly tooltip: string; readonly applies: boolean };

export function renderToolbar({ checkpoint, hasGit, snapshotEdits, gone }: Abilities, actions: Actions): Html {
  const onDisk = gone === null;
  const hasSnapshot = snapshotEdits !== null;
  const tools: Tool[] = [
    { command: "resume", label: "Resume", tooltip: "Reopen its editors", applies: onDisk },
    { command: "putBack", label: "Put Back", tooltip: "Write the note to its folder again", applies: !onDisk },
    {
      command: "update",
      label: "Update",
      tooltip: "Bring it to the present",
      applies: onDisk && hasGit && canUpdate(checkpoint),
    },
    { command: "compare", label: "Compare with Now", tooltip: "Show what changed since then", applies: hasSnapshot },
    { command: "restore", label: "Restore Snapshot", tooltip: "Bring back its edits", applies: Boolean(snapshotEdits) },
    { command: "fork", label: "Fork", tooltip: "Go on in a new worktree", applies: onDisk && hasSnapshot },
    { command: "copyBriefing", label: "Copy Briefing", tooltip: "Copy it as a briefing for an agent", applies: onDisk },
    { command: "openAsText", label: "Open as Text", tooltip: "Edit the note", applies: onDisk },
  ];
  const buttons = tools
    .filter(({ applies }) => applies)
    .map(({ command, label, tooltip }, index) => {
      const content = html`${command === "resume" && icon("play")}${label}`;
      return actions.button({ kind: "command", command }, content, index === 0 ? "primary" : "", tooltip);
    });
  return html`<div class="toolbar" role="group" aria-label="Actions">${buttons}</div>`;
}
