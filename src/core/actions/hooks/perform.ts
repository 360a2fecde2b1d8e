import { isFolder } from "../../base/files/read";
import { askOpenWindow } from "../../editors/window-client";
import { openProject, type Project } from "../../project/project";
import { EVENT_NAMES } from "../agents/event-names";
import { saveAutomatic } from "../automatic/save";
import { brief } from "./brief";
import { rememberCompaction } from "./compactions";
import { protect } from "./protect";
import type { HookTask } from "./task";

/** Carries a task out, and gives the context to add for the agent, if any. */
export async function perform(task: HookTask): Promise<string | null> {
  const { event } = task;
  // The agent may have deleted the folder that it stood in, and one root of a workspace may be gone.
  const opened = await Promise.all(task.folders.filter(isFolder).map((folder) => openProject(folder)));
  const projects = opened.filter(({ root }, index) => opened.findIndex((each) => each.root === root) === index);
  switch (task.kind) {
    case "brief":
      return brief(projects, event);
    case "protect":
      return protect(projects, event, task.discards);
    case "keep":
      if (event.kind === "compact" && event.isCertain && event.session && EVENT_NAMES[event.agent].prompt) {
        rememberCompaction(event.session);
      }
      for (const project of projects) await keepRolling(project, task);
      return null;
  }
}

async function keepRolling(project: Project, { event }: HookTask): Promise<void> {
  // A hook set up for the user also fires in the home folder, and wherever else an agent is started.
  if (!project.repo) return;
  const editors = await askOpenWindow(project);
  await saveAutomatic(project, { trigger: "session", session: event.session, author: event.agent, editors });
}
