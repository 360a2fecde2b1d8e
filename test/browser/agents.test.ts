import { expect, test } from "vitest";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const SETTINGS = '{\n  // mine\n  "model": "sonnet"\n}\n';
const OLD_HOOK = [{ hooks: [{ type: "command", command: "checkpoint hook codex" }] }];
const repo = TestRepo.create({
  ".claude/settings.json": SETTINGS,
  ".codex/hooks.json": JSON.stringify({ hooks: { SessionStart: OLD_HOOK, Stop: OLD_HOOK } }),
});
const workbench = useWorkbench(() => ({ open: repo.root, settings: { "chat.disableAIFeatures": false } }));

/** A toast may have faded by now, and a window that is still starting may close the list again. */
async function notificationsWith(message: RegExp) {
  const list = workbench.page.locator(".notifications-center");
  const shown = async () => {
    if (!(await list.isVisible())) await workbench.run("Notifications: Show Notifications");
    return list.getByText(message).first().isVisible();
  };
  await expect.poll(shown, { interval: 1000 }).toBe(true);
  return list;
}

test("offers an earlier set-up the hooks for turns", async () => {
  const list = await notificationsWith(/needs new hooks in Codex for this project/);
  await list.locator(".monaco-button", { hasText: "Add Hooks…" }).click();
  await workbench.answerModal("Set Up");
  await expect.poll(() => repo.read(".codex/hooks.json")).toContain("UserPromptSubmit");
  await expect.poll(() => repo.exists(".agents/skills/checkpoint-resume/SKILL.md")).toBe(true);
  await notificationsWith(/Set up Codex/);
  expect(await list.getByText(/needs new hooks/).count()).toBe(0);
  await workbench.run("Notifications: Clear All Notifications");
  repo.commit("No more Codex", { ".codex": null, ".agents": null });
});

test("sets up the agent in use after showing the change, and removes it again", async () => {
  await workbench.run("Checkpoint: Set Up Coding Agents");
  await workbench.quickInput.waitFor(/Choose the agents/);
  await workbench.quickInput.item(/Claude Code/).waitFor();
  await workbench.page.keyboard.press("Enter");
  await workbench.quickInput.pick("This project");
  await expect
    .poll(async () => JSON.stringify(await workbench.modal()))
    .toMatch(/Claude Code.*Change \.claude\/settings\.json/);
  await workbench.answerModal("Show Changes");
  await workbench.page.locator(".multiDiffEntry").getByText("SessionStart").waitFor();
  expect(repo.git("status", "--porcelain")).toBe("");
  await workbench.run("View: Close Editor");
  await workbench.answerModal("Set Up");
  await expect.poll(() => repo.read(".claude/settings.json")).toMatch(/\/\/ mine.*checkpoint hook claude-code/s);

  await workbench.run("Checkpoint: Remove Coding Agent Set-up");
  await workbench.answerModal("Remove");
  await expect.poll(() => repo.git("status", "--porcelain")).toBe("");
});

test("the editor starts the MCP server and finds its tools", async () => {
  // Where the last dialog left it, the pointer raises a tooltip over the list.
  await workbench.page.mouse.move(0, 0);
  await workbench.run("MCP: List Servers");
  await workbench.quickInput.pick("Checkpoint");
  await workbench.quickInput.pick("Start Server");
  await workbench.page.getByText(/Discovered\s12\stools/).waitFor();
});
