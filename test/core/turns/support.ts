import { readAgentEvent } from "../../../src/core/actions/agents/payload";
import { listTurns, prepareTakeBack } from "../../../src/core/actions/turns";
import { followTurn } from "../../../src/core/actions/turns/hook";
import { tellOfTakeBacks } from "../../../src/core/actions/turns/news";
import { noteToolUse } from "../../../src/core/actions/turns/tool-use";
import { readStatus } from "../../../src/core/git/status";
import { openProject, requireRepository } from "../../../src/core/project/project";
import { noteUserEdit, turnsHomeAt } from "../../../src/core/turns/activity";
import type { TestRepo } from "../../support/repo";

type Files = Parameters<TestRepo["write"]>[0];

/** One conversation of Claude Code, whose events reach the recorder without a process for each. */
export class Session {
  now = () => new Date();

  constructor(
    readonly repo: TestRepo,
    readonly id = "s1",
  ) {}

  event(name: string, fields = {}) {
    const event = readAgentEvent("claude-code", { hook_event_name: name, session_id: this.id, ...fields });
    if (!event) throw new Error(`${name} is no event.`);
    return event;
  }

  async send(name: string, fields = {}) {
    const project = await openProject(this.repo.root, { now: this.now });
    await followTurn(project, this.event(name, fields), await readStatus(requireRepository(project)));
  }

  prompt(prompt: string, fields = {}) {
    return this.send("UserPromptSubmit", { prompt, ...fields });
  }

  stop() {
    return this.send("Stop");
  }

  /** With a tool that names each file. */
  edit(files: Files) {
    this.repo.write(files);
    for (const path of Object.keys(files)) {
      const event = this.event("PostToolUse", { tool_name: "Edit", tool_input: { file_path: this.repo.path(path) } });
      noteToolUse(event, [this.repo.root]);
    }
  }

  /** A whole turn, whose changes no tool names. Gives the newest turn's id. */
  async turn(prompt: string, work: Files | (() => unknown)) {
    await this.prompt(prompt);
    if (typeof work === "function") await work();
    else this.repo.write(work);
    await this.stop();
    return (await turnsOf(this.repo))[0]?.id;
  }

  news() {
    return tellOfTakeBacks(this.event("UserPromptSubmit", { prompt: "go on" }), [this.repo.root]);
  }
}

export async function turnsOf(repo: TestRepo, paths?: string[]) {
  return listTurns(await openProject(repo.root), paths);
}

/** Each turn's prompt and files, newest first. */
export async function summaryOf(repo: TestRepo) {
  return (await turnsOf(repo)).map(({ prompt, files }) => {
    const names = files.map(({ path, sharedWith }) => (sharedWith ? `${path} (${sharedWith})` : path));
    return `${prompt}: ${names.join(", ")}`;
  });
}

export async function takeBack(repo: TestRepo, turn: string, request = {}) {
  const prepared = await prepareTakeBack(await openProject(repo.root), { turn, ...request });
  return { ...prepared, ...(await prepared.apply({})).plan };
}

export function saveInEditor(repo: TestRepo, files: Files) {
  repo.write(files);
  noteUserEdit(turnsHomeAt(repo.root), Object.keys(files), Date.now());
}
