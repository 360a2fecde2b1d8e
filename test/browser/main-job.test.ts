import { describe, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const TITLE = "Chat routing";
const NEXT_STEP = "Handle the empty channel";
const CURSOR_LINE = 42;
const ADDED_LINES = 7;

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");
const router = numbered(80, (number) => `route("/channel/${number}", handler${number})`);

// One story, told in steps: each test goes on where the one before it stopped.
describe("the packaged extension, in a clean editor", () => {
  const repo = TestRepo.create({ "src/router.rb": router, "docs/routes.txt": "Routes\n" });
  const workbench = useWorkbench(() => ({ open: repo.root, settings: { "workbench.editor.enablePreview": false } }));
  const row = async () => (await workbench.tree.rows()).find(({ label }) => label === TITLE);

  test("starts with no checkpoints", async () => {
    await workbench.tree.show();
    await expect.poll(() => workbench.tree.welcome()).toContain("No checkpoints yet.");
  });

  test("saves from the palette, and shows the checkpoint as fresh", async () => {
    await workbench.openFile(repo.path("docs/routes.txt"));
    await workbench.openFile(repo.path("src/router.rb"), CURSOR_LINE, 9);
    await workbench.run("Checkpoint: Save");
    await workbench.quickInput.answer("Save Checkpoint (1/2)", TITLE);
    await workbench.quickInput.answer("Save Checkpoint (2/2)", NEXT_STEP);

    await expect.poll(row).toMatchObject({ icon: "pass", description: "now" });
    expect(checkpoint(repo.root, ["show", "--json"]).json).toMatchObject({
      title: TITLE,
      nextStep: NEXT_STEP,
      baseCommit: repo.head(),
      files: [{ path: "src/router.rb", line: CURSOR_LINE }],
    });
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("warns, unasked, when a commit renames and changes its file", async () => {
    await workbench.run("View: Close All Editors");
    await expect.poll(() => workbench.tabLabels()).toEqual([]);
    const requires = numbered(ADDED_LINES, (number) => `require "plugin${number}"`);
    repo.commit("Move routing under chat", { "src/router.rb": null, "src/chat/dispatch.rb": requires + router });

    await expect.poll(row).toMatchObject({ icon: "warning", description: expect.stringMatching(/stale/i) });
    await expect.poll(() => workbench.statusItem("latest").locator(".codicon-warning").count()).toBe(1);
  });

  test("previews the verdict, the next step and what moved", async () => {
    await workbench.tree.click(TITLE);
    const page = () => workbench.webview.locator("body").innerText();
    await expect.poll(page).toContain(NEXT_STEP);
    expect(await page()).toMatch(/stale/i);
    expect(await page()).toContain("dispatch.rb");
    expect(await page()).toContain("Move routing under chat");
  });

  test("resumes in one click, with the cursor on the same line of code", async () => {
    await workbench.tree.clickInlineAction(TITLE, /Resume/);

    await expect.poll(() => workbench.activeTab()).toBe("dispatch.rb");
    await expect.poll(() => workbench.cursor()).toBe(`Ln ${CURSOR_LINE + ADDED_LINES}, Col 9`);
    expect((await workbench.tabLabels()).filter((label) => !label.includes(TITLE))).toEqual([
      "routes.txt",
      "dispatch.rb",
    ]);
    await expect.poll(() => workbench.toasts()).toContainEqual(expect.stringMatching(/stale/i));
    expect(repo.git("status", "--porcelain")).toBe("");
  });
});
