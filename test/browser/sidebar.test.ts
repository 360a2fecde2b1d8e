import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const NO_AUTOMATIC_SAVES = { ".agents/checkpoints.json": '{ "autoSave": "off" }' };
const MARKUP = "[run](command:workbench.action.closeWindow) $(zap) <b>bold</b> https://example.invalid";
const FIRST = "Save Checkpoint (1/2)";
const SECOND = "Save Checkpoint (2/2)";

async function paletteEntries(workbench) {
  await workbench.page.keyboard.press("F1");
  await workbench.quickInput.fill(">Checkpoint: ");
  await workbench.quickInput
    .item("Checkpoint: Show Log")
    .or(workbench.quickInput.item(/^Checkpoint: /))
    .first()
    .waitFor();
  const labels = await workbench.quickInput.labels();
  await workbench.quickInput.cancel();
  return labels.filter((label) => label.startsWith("Checkpoint: ")).map((label) => label.slice(12));
}

describe("in a repository", () => {
  const repo = TestRepo.create({ "src/router.ts": "route\n", "README.md": "# Chat\n", ...NO_AUTOMATIC_SAVES });
  const workbench = useWorkbench(() => ({ open: repo.root }));
  const notes = () => checkpoint(repo.root, ["list", "--json"]).json;
  const mergeIn = (name, files) => {
    const other = repo.addWorktree(name);
    other.commit(`Work on ${name}`, files);
    repo.git("merge", "-q", name);
    repo.git("worktree", "remove", other.root);
  };

  test("the empty view leads to the tour, and the palette offers no upkeep yet", async () => {
    await workbench.tree.show();
    await expect.poll(() => workbench.tree.welcome()).toMatch(/^No checkpoints yet/);
    const entries = await paletteEntries(workbench);
    expect(entries).toContain("Quick Save");
    expect(entries.filter((entry) => /Clean Up|Put Back|Undo|Everything/.test(entry))).toEqual([]);
    await workbench.page.getByText("Take the tour").click();
    await workbench.page.getByRole("heading", { name: "Get Started with Checkpoint" }).last().waitFor();
    await workbench.run("View: Close All Editors");
  });

  test("Escape at either prompt writes nothing", async () => {
    await workbench.tree.clickButton("Save Checkpoint");
    await workbench.quickInput.waitFor(FIRST);
    await workbench.quickInput.cancel();
    await workbench.run("Checkpoint: Save");
    await workbench.quickInput.answer(FIRST, "Abandoned");
    await workbench.quickInput.waitFor(SECOND);
    await workbench.quickInput.cancel();
    expect(readdirSync(repo.path(".agents"))).toEqual(["checkpoints.json"]);
  });

  test("a failed save names the cause and hands the typed text back", async () => {
    repo.write({ ".agents/checkpoints": "a file where the folder belongs" });
    await workbench.run("Checkpoint: Save");
    await workbench.quickInput.answer(FIRST, "Precious title");
    await workbench.quickInput.answer(SECOND, "Precious step");
    await expect.poll(() => workbench.toasts()).toEqual([expect.stringMatching(/^Cannot write .*a file stands where/)]);
    await expect
      .poll(() => workbench.page.locator(".view-lines").first().innerText())
      .toMatch(/Precious.title[\s\S]*Precious.step/);
    repo.write({ ".agents/checkpoints": null });
    await workbench.run("View: Revert and Close Editor");
    await workbench.run("Notifications: Clear All Notifications");
  });

  test("the first save says how to share, and a later one offers its title and next step", async () => {
    await workbench.openFile(repo.path("src/router.ts"));
    await workbench.page.keyboard.press("Control+;");
    await workbench.page.keyboard.press("Shift+S");
    await workbench.quickInput.answer(FIRST, "Chat routing");
    await workbench.quickInput.answer(SECOND, "Reproduce on staging");
    await expect.poll(() => workbench.toasts()).toEqual([expect.stringMatching(/private/)]);
    await workbench.run("Notifications: Clear All Notifications");
    await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^fresh/);

    await workbench.run("Checkpoint: Quick Save");
    await expect.poll(() => workbench.tree.description("Reproduce on staging")).toBe("earlier");
    await workbench.run("Checkpoint: Save");
    await workbench.quickInput.answer(FIRST);
    await workbench.quickInput.answer(SECOND);
    await expect
      .poll(() => notes().map(({ title, nextStep }) => `${title}: ${nextStep}`))
      .toEqual(["Reproduce on staging", null, "Reproduce on staging"].map((step) => `Chat routing: ${step}`));
    await workbench.tree.expand("Chat routing");
    await expect.poll(() => workbench.tree.labels()).toContain("History");
    await expect.poll(() => workbench.toasts()).toEqual([]);
  });

  test("one's own commit raises no notification, and Update asks about the next step", async () => {
    repo.commit("Fix the route", { "src/router.ts": "fixed\n" });
    await expect.poll(() => workbench.statusTexts()).toContain("Chat routing · stale");
    expect(await workbench.toasts()).toEqual([]);
    await workbench.tree.clickInlineAction("Chat routing", "Update");
    await workbench.quickInput.answer(/still hold/, "Ship it");
    await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^fresh/);
    expect(notes()[0].nextStep).toBe("Ship it");
  });

  test("a pull or a rebase that makes the latest stale says so", async () => {
    const other = repo.addWorktree("upstream");
    const ways = [
      ["pull", ["pull", "-q", "--ff-only", ".", "upstream"]],
      ["rebase", ["rebase", "-q", "upstream"]],
      ["pull", ["pull", "-q", "--rebase", ".", "upstream"]],
    ] as const;
    for (const [index, [cause, command]] of ways.entries()) {
      if (index > 0) repo.commit("Mine", { [`mine-${index}.txt`]: "mine\n" });
      checkpoint(repo.root, ["update"]);
      await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^fresh/);
      other.commit("Theirs", { "src/router.ts": `theirs ${index}\n` });
      repo.git(...command);
      await expect.poll(() => workbench.toasts()).toEqual([expect.stringContaining(`is stale after the ${cause}: `)]);
      await workbench.run("Notifications: Clear All Notifications");
    }
    checkpoint(repo.root, ["update"]);
    await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^fresh/);
    repo.git("worktree", "remove", other.root);
  });

  test("a pull says so once when the edits were stashed around it, and when it stops at a conflict", async () => {
    const other = repo.addWorktree("incoming");
    const saveWith = async (files) => {
      checkpoint(repo.write(files).root, ["update"]);
      await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^fresh/);
    };
    const saidOnce = async () => {
      await expect.poll(() => workbench.toasts()).toEqual([expect.stringMatching(/is stale after the (pull|merge): /)]);
      await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^stale/);
      await workbench.run("Notifications: Clear All Notifications");
    };
    other.git("merge", "-q", "main");
    await saveWith({ "README.md": "# Chat, edited\n" });
    repo.git("stash", "-q");
    await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^stale/);
    expect(await workbench.toasts()).toEqual([]);
    other.commit("Theirs", { "src/router.ts": "theirs, while stashed\n" });
    repo.git("pull", "-q", "--ff-only", ".", "incoming");
    await saidOnce();
    repo.git("stash", "pop", "-q");
    await expect.poll(() => workbench.tree.description("README.md")).toBe("");
    expect(await workbench.toasts()).toEqual([]);

    repo.commit("Mine", { "src/router.ts": "mine\n" });
    await saveWith({});
    other.commit("Theirs", { "src/router.ts": "theirs, in conflict\n" });
    expect(() => repo.git("pull", "-q", "--no-rebase", ".", "incoming")).toThrow();
    await saidOnce();
    repo.commit("Resolve", { "src/router.ts": "both\n" });
    await saveWith({});
    expect(await workbench.toasts()).toEqual([]);
    repo.git("worktree", "remove", other.root);
  });

  test("markup in a title stays text, and the notification of a merge can be silenced", async () => {
    await workbench.tree.chooseFromContextMenu("Chat routing", "Rename");
    await workbench.quickInput.answer("Rename Checkpoint", MARKUP);
    await workbench.tree.row(MARKUP).hover();
    const tooltip = workbench.page.locator(".monaco-hover:visible", { hasText: "Ship it" });
    await expect.poll(() => tooltip.allInnerTexts()).toEqual([expect.stringContaining("<b>bold</b>")]);
    expect(await tooltip.locator("a, b, .codicon-zap").count()).toBe(0);

    mergeIn("theirs", { "src/router.ts": "theirs\n" });
    await expect
      .poll(() => workbench.toasts())
      .toEqual([expect.stringMatching(/^"\[run\].* is stale after the merge/)]);
    expect(await workbench.page.locator(".notification-list-item-message a").count()).toBe(0);
    await workbench.clickToastButton(/is stale/, "Don't Show Again");

    checkpoint(repo.root, ["save", "Billing", "--next", "Round the totals", "--file", "README.md"]);
    await expect.poll(() => workbench.tree.state("Billing")).toMatch(/^fresh/);
    mergeIn("more", { "README.md": "# Billing\n" });
    await expect.poll(() => workbench.tree.state("Billing")).toMatch(/^stale/);
    expect(await workbench.toasts()).toEqual([]);
  });

  test("search finds a checkpoint by its file or its next step", async () => {
    await workbench.tree.show("Explorer");
    await workbench.run("Checkpoint: Search");
    await workbench.quickInput.waitFor("Search Checkpoints");
    for (const query of ["readme billing", "totals ROUND"]) {
      await workbench.quickInput.fill("nothing has this");
      await expect.poll(() => workbench.quickInput.labels()).toEqual([]);
      await workbench.quickInput.fill(query);
      await expect.poll(() => workbench.quickInput.labels()).toEqual(["Billing", expect.stringMatching(/Next: Round/)]);
    }
    await workbench.quickInput.input.press("Enter");
    await expect.poll(() => workbench.activeTab()).toMatch(/Billing/);
    await expect.poll(() => workbench.tree.row("Billing").getAttribute("aria-selected")).toBe("true");
  });

  test("a deletion can be taken back from its notification", async () => {
    await workbench.tree.chooseFromContextMenu("Billing", "Delete");
    await expect.poll(() => workbench.tree.labels()).not.toContain("Billing");
    await workbench.clickToastButton(/^Deleted "Billing"/, "Put Back");
    await expect.poll(() => workbench.tree.labels()).toContain("Billing");
  });

  test("a tick in the tree or the preview closes a step, and the following one becomes the next", async () => {
    checkpoint(repo.root, [
      "save",
      "Invoices",
      ...["Add them", "Send them", "File them"].flatMap((step) => ["--next", step]),
    ]);
    await workbench.tree.show();
    await workbench.tree.click("Invoices");
    await workbench.tree.expand("Invoices");
    await workbench.tree.row("Add them").locator(".monaco-checkbox").click();
    await expect.poll(() => workbench.tree.labels()).not.toContain("Add them");
    expect(await workbench.tree.row("Send them").locator(".monaco-checkbox").getAttribute("aria-checked")).toBe(
      "false",
    );
    await workbench.webview.getByRole("button", { name: "Mark as done: Send them" }).press("Enter");
    await expect.poll(() => workbench.tree.labels()).toContain("File them");
    expect(notes()[0].nextStep).toBe("File them");
  });

  test("the preview pins, deletes and puts back by keyboard, and follows its checkpoint", async () => {
    const button = (name) => workbench.webview.getByRole("button", { name, exact: true });
    await button("Pin").press("Enter");
    await button("Unpin").waitFor();
    await button("Delete").press("Enter");
    await expect
      .poll(() => workbench.webview.locator("#verdict").innerText())
      .toMatch(/^In the Trash\s+It was deleted/);
    await button("Put Back").press("Enter");
    await button("Resume").waitFor();
    expect(notes()[0]).toMatchObject({ title: "Invoices", pinned: true });
    await workbench.run("Notifications: Clear All Notifications");
  });

  test("the settings file is checked against its schema", async () => {
    repo.write({ ".agents/checkpoints.json": '{ "autoSave": "sometimes" }' });
    await workbench.tree.click("Check the settings");
    await workbench.page.locator(".monaco-editor .squiggly-warning").waitFor();
  });
});

describe("in an untrusted workspace", () => {
  const repo = TestRepo.create({ "src/router.ts": "route\n", ...NO_AUTOMATIC_SAVES });
  const workbench = useWorkbench(() => {
    checkpoint(repo.root, ["save", "Chat routing", "--file", "src/router.ts"]);
    // Git runs this at every status.
    repo.git("config", "core.fsmonitor", "echo > .git/ran; false");
    return { open: repo.root, trusted: false };
  });

  test("notes can be read, git is not run, and nothing that writes is offered", async () => {
    await workbench.tree.show();
    await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^unknown/);
    expect(await workbench.page.locator(".part.sidebar .message").innerText()).toMatch(/untrusted/);
    const entries = await workbench.tree.openContextMenu("Chat routing");
    await workbench.page.keyboard.press("Escape");
    expect(entries).toEqual(["Resume", "Open as Text", "Copy Briefing for an Agent"]);
    expect(repo.exists(".git/ran")).toBe(false);
  });

  test("granting trust brings the verdicts", async () => {
    await workbench.run("Workspaces: Manage Workspace Trust");
    await workbench.page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await expect.poll(() => workbench.tree.state("Chat routing")).toMatch(/^fresh/);
    expect(repo.exists(".git/ran")).toBe(true);
  });
});

describe("with no folder", () => {
  const workbench = useWorkbench(() => ({}));

  test("the view says to open one, and the palette offers nothing that needs one", async () => {
    await workbench.tree.show();
    await expect.poll(() => workbench.tree.welcome()).toMatch(/^Open a folder/);
    expect(await paletteEntries(workbench)).toEqual(["Show Log"]);
  });
});
