import { afterAll, afterEach, beforeAll } from "vitest";
import { type WindowOptions, Workbench } from "./workbench";

/** One window with the packaged extension, shared by the tests of this file or `describe`. A failure is photographed. */
export function useWorkbench(prepare: () => WindowOptions | Promise<WindowOptions>) {
  const workbench = new Workbench();
  beforeAll(async () => workbench.open(process.env.CHECKPOINT_TEST_VSIX as string, await prepare()));
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    console.error(`The window at the failure: ${await workbench.screenshot(`failed ${task.name}`)}`);
    // An open prompt would fail the next test too.
    await workbench.page.keyboard.press("Escape");
  });
  afterAll(() => workbench.close());
  return workbench;
}
