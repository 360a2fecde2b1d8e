import { describe, expect, test } from "vitest";
import { remoteOf } from "../support/clones";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const code = (name: string) => Array.from({ length: 50 }, (_, index) => `${name} line ${index}\n`).join("");
const here = TestRepo.create({ "a.txt": code("a") });
const there = remoteOf(here).clone();
const settings = { "files.autoSave": "off" };
here.git("switch", "-qc", "topic");
here.commit("Add the router", { "router.txt": code("router") });
here.write({ "a.txt": `edited\n${code("a")}` });

describe("on the first machine", () => {
  const workbench = useWorkbench(() => ({ open: here.root, settings }));

  test("Send shows what would leave, and sends it", async () => {
    await workbench.tree.show();
    await workbench.openFile(here.path("router.txt"), 23);
    await workbench.page.keyboard.type("typed ");
    await workbench.run("Checkpoint: Save");
    await workbench.quickInput.answer(/working on/, "Chat routing");
    await workbench.quickInput.answer(/Next step/, "Go on");
    await workbench.tree.row("Chat routing").waitFor();
    await workbench.run("Checkpoint: Send…");
    await workbench.quickInput.waitFor(/Where to/);
    await workbench.quickInput.pick("origin");
    expect((await workbench.modal()).detail).toMatch(/2 files, 1 unpushed commit.*a\.txt.*Whoever can read origin/s);
    await workbench.screenshot("send plan");
    await workbench.answerModal("Send");
    await expect.poll(async () => (await workbench.toasts()).join()).toContain('Sent "Chat routing" to origin');
  });
});

describe("on the second", () => {
  const workbench = useWorkbench(() => ({ open: there.root, settings }));

  test("Receive and Resume bring the branch, the edits and the unsaved text, on the same line", async () => {
    await workbench.tree.show();
    await workbench.run("Checkpoint: Receive…");
    await workbench.quickInput.waitFor(/Where from/);
    await workbench.quickInput.pick("origin");
    await workbench.clickToastButton(/Received "Chat routing"/, "Resume");
    const { detail } = await workbench.modal();
    expect(detail).toMatch(/a\.txt.*creates the branch topic/s);
    expect(detail).not.toContain("Conflicts");
    await workbench.screenshot("receive plan");
    await workbench.answerModal("Resume");
    await expect
      .poll(async () => [await workbench.activeTab(), await workbench.cursor()])
      .toEqual(["router.txt", "Ln 23, Col 7"]);
    await workbench.page.locator(".view-line", { hasText: /typed.router.line.22/ }).waitFor();
    expect([there.head(), there.read("a.txt")]).toEqual([here.head(), here.read("a.txt")]);
    await expect.poll(() => workbench.tree.description("Chat routing")).toContain("from Ada");
    await workbench.screenshot("received");
  });
});
