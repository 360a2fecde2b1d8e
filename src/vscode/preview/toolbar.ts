import { posix } from "node:path";
import { count } from "../../core/base/text/words";
import { isReadable } from "../../core/checkpoints/catalog";
import { tabsOf } from "../../core/editors/grid";
import type { Tab } from "../../core/editors/model";
import { canUpdate } from "../shell/verdicts";
import type { Actions } from "./actions";
import type { PageFacts } from "./gather";
import { type Content, type Html, html } from "./html";
import { icon } from "./icons";
import { withCommas } from "./lists";

type Tool = readonly [command: string, label: string, tooltip: string, applies: boolean];

/** Buttons for going on, what Resume will do, then links for looking after the checkpoint. */
export function renderToolbar(facts: PageFacts, actions: Actions): Html {
  const { checkpoint, hasGit, isTrusted, snapshotEdits, gone } = facts;
  const { automatic, pinned, paused, freshness } = checkpoint;
  const [onDisk, hasSnapshot] = [gone === null, snapshotEdits !== null];
  const readable = onDisk && isReadable(checkpoint);
  const mayChange = readable && isTrusted;
  const main: Tool[] = [
    ["resume", "Resume", "Reopen its editors", readable],
    ["putBack", "Put Back", "Write the note to its folder again", !onDisk],
    ["finish", "Finish Task", "Keep its summary under Finished", mayChange && !automatic && !!freshness.landedIn],
    ["update", "Update", "Bring it to the present", mayChange && hasGit && canUpdate(checkpoint)],
    ["compare", "Compare with Now", "Show all that changed since then", hasSnapshot],
    // Resume does that for paused work.
    ["restore", "Restore Snapshot", "Bring back its edits", Boolean(snapshotEdits) && !(paused && onDisk)],
  ];
  const others: Tool[] = [
    ["fork", "Fork", "Go on in a new worktree", readable && hasSnapshot],
    ["copyBriefing", "Copy Briefing", "Copy it as a briefing for an agent", readable],
    ["openAsText", "Open as Text", "Edit the note", onDisk],
    ["rename", "Rename", "Give it another title", mayChange && !automatic],
    pinned ? ["unpin", "Unpin", "Let it expire again", mayChange] : ["pin", "Pin", "Keep it from expiring", mayChange],
    ["delete", "Delete", hasGit ? "Move it to the Trash" : "Delete its note", onDisk && isTrusted],
  ];
  const group = (name: string, tools: readonly Tool[], lookOf: (index: number) => string): Content => {
    const buttons = tools
      .filter(([, , , applies]) => applies)
      .map(([command, label, tooltip], index) =>
        actions.button(
          { kind: "command", command },
          [command === "resume" && icon("play"), label],
          lookOf(index),
          tooltip,
        ),
      );
    return buttons.length > 0 && html`<div class="toolbar" role="group" aria-label="${name}">${buttons}</div>`;
  };
  const buttons = group("Actions", main, (index) => (index === 0 ? "primary" : ""));
  return html`${buttons}${readable && describeResume(facts, actions)}${group("More actions", others, () => "quiet")}`;
}

function describeResume({ checkpoint, resuming, snapshotEdits }: PageFacts, actions: Actions): Content {
  if (!resuming) return null;
  const { editors, replacesTabs, missing, omitted } = resuming;
  const isElsewhere = checkpoint.freshness.verdict === "elsewhere";
  const nameOf = ({ path, selections }: Tab): Html => {
    // A saved cursor finds its present line only once its file is open.
    const line = replacesTabs || !selections?.[0] ? null : selections[0].active.line + 1;
    const label = `${posix.basename(path)}${line === null ? "" : `:${line}`}`;
    return actions.link({ kind: "place", file: { path, line } }, label, `Open ${path}`);
  };
  // What is missing now comes with the branch, or with the paused edits.
  const [coming, lacking] = isElsewhere || checkpoint.paused ? [missing, []] : [[], missing];
  const tabs = new Map(tabsOf(editors).map((tab) => [tab.path, tab]));
  const files = [...Array.from(tabs.values(), nameOf), ...coming.map((path) => posix.basename(path))];
  const steps = [
    isElsewhere && checkpoint.branch !== null && html`offers to switch to <code>${checkpoint.branch}</code>`,
    checkpoint.paused && !!snapshotEdits && `brings back ${count(snapshotEdits, "edit")}`,
    editors.breakpoints.length > 0 && `sets ${count(editors.breakpoints.length, "breakpoint")}`,
  ].filter((step) => step !== false);
  const opens = files.length > 0 ? html`opens ${withCommas(files)}` : "has no file to open";
  const unopened = [
    omitted > 0 && ` It leaves out ${count(omitted, "more file")}.`,
    lacking.length > 0 && html` Not here: ${withCommas(lacking)}.`,
  ];
  return html`<p class="muted resumes">Resume ${withCommas(steps)}${steps.length > 0 && " and "}${opens}.${unopened}</p>`;
}
