import { expect, test } from "vitest";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const SETTINGS = '{\n  // mine\n  "model": "sonnet"\n}\n';
const repo = TestRepo.create({ ".claude/settings.json": SETTINGS });
const workbench = useWorkbench(() => ({ open: repo.root, settings: { "chat.disableAIFeatures": false } }));

test("sets up the agent in use after showing the change, and removes it again", async () => {
  await workbench.run("Checkpoint: Set Up Coding Agents");
  await workbench.quickInput.waitFor(/Choose the agents/);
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
  await workbench.run("MCP: List Servers");
  await workbench.quickInput.pick("Checkpoint");
  await workbench.quickInput.pick("Start Server");
  await workbench.page.getByText(/Discovered\s8\stools/).waitFor();
});
