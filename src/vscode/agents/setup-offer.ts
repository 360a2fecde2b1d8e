import * as vscode from "vscode";
import { describeTarget, type OutdatedSetup, outdatedSetups } from "../../core/actions/setup";
import type { Host } from "../host";
import { inform, showFailure } from "../shell/messages";

const ADD = "Add Hooks…";

/** Says once for each set-up from an earlier release that it can record turns. After that, only the doctor does. */
export function offerNewHooks(host: Host, setUp: (setup: OutdatedSetup) => Promise<void>): void {
  const { globalState, subscriptions } = host.context;
  const seenRoots = new Set<string>();
  const offer = async (setup: OutdatedSetup): Promise<void> => {
    const key = `offeredHooks:${setup.place.base}:${setup.agents.join()}`;
    if (globalState.get(key)) return;
    await globalState.update(key, true);
    const message = `Checkpoint can show what each prompt changed, and take it back. That needs new hooks in ${describeTarget(setup)}.`;
    if ((await inform(message, ADD)) === ADD) await setUp(setup);
  };
  subscriptions.push(
    host.onDidRefresh(({ project }) => {
      if (!project.repo || !vscode.workspace.isTrusted || seenRoots.has(project.root)) return;
      seenRoots.add(project.root);
      for (const setup of outdatedSetups(project.root)) offer(setup).catch((error) => showFailure(host.log, error));
    }),
  );
}
