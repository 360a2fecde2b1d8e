import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";
import { inCarrierFor, inPrefixOf, ROUTER } from "../support/router";
import { useWorkbench } from "./support/suite";

const repo = TestRepo.create({ "router.ts": ROUTER, "notes.txt": "one\n", "old.txt": "old\n", "gone.txt": "gone\n" });
const workbench = useWorkbench(() => ({ open: repo.root, settings: { "files.autoSave": "off" } }));
const stateOf = (title: string) => expect.poll(() => workbench.tree.state(title));

async function saveInEditor(title: string) {
  await workbench.run("Checkpoint: Save");
  await workbench.quickInput.answer(/working on/, title);
  await workbench.quickInput.answer(/Next step/, "Go on");
  await stateOf(title).toMatch(/^fresh/);
}

test("unsaved text that is then saved and committed is drifted", async () => {
  await workbench.tree.show();
  await workbench.openFile(repo.path("notes.txt"), 1);
  await workbench.page.keyboard.type("typed ");
  await saveInEditor("Typing");
  await workbench.run("File: Save");
  await expect.poll(() => repo.read("notes.txt")).toBe("typed one\n");
  repo.commit("As typed");
  expect(checkpoint(repo.root, ["check", "--json"]).json.freshness).toMatchObject({
    verdict: "drifted",
    commitsSince: 1,
  });
  await stateOf("Typing").toMatch(/^drifted/);
  await workbench.run("View: Close All Editors");
});

test("a moved file that left a stub behind resumes at the moved code", async () => {
  await workbench.openFile(repo.path("router.ts"), 11);
  await saveInEditor("Routing");
  await workbench.run("View: Close All Editors");
  repo.commit("Move", { "router.ts": 'export * from "./routes";\n', "routes.ts": inPrefixOf() });
  await stateOf("Routing").toMatch(/^stale/);
  await workbench.tree.clickInlineAction("Routing", /Resume/);
  await expect.poll(() => workbench.tabLabels()).toEqual(["routes.ts"]);
  await expect.poll(() => workbench.cursor()).toMatch(/^Ln 13,/);
  await workbench.run("View: Close All Editors");
  await workbench.run("Notifications: Clear All Notifications");
});

test("a rename and a deletion are both named", async () => {
  checkpoint(repo.root, ["save", "Tidying", "--file", "old.txt", "--file", "gone.txt"]);
  repo.commit("Tidy", { "old.txt": null, "new.txt": "old\n", "gone.txt": null });
  await stateOf("Tidying").toMatch(/^stale/);
  await workbench.tree.click("Tidying");
  await expect
    .poll(() => workbench.webview.locator("body").innerText())
    .toMatch(/gone\.txt was deleted[\s\S]*old\.txt \(now new\.txt\) was renamed/);
  await workbench.tree.expand("Tidying");
  await expect.poll(() => workbench.tree.description("gone.txt")).toContain("deleted");
  await expect.poll(() => workbench.tree.description(/^(old|new)\.txt/)).toBe("moved");
});

test("a file's row names the function that changed", async () => {
  checkpoint(repo.root, ["save", "Carriers", "--next", "Return null at routes.ts:13"]);
  repo.commit("Fall back to the post", { "routes.ts": inCarrierFor(inPrefixOf(), "post") });
  await stateOf("Carriers").toMatch(/^stale/);
  await workbench.tree.click("Carriers");
  await workbench.tree.expand("Carriers");
  await expect.poll(() => workbench.tree.description("routes.ts")).toContain("carrierFor changed");
  await expect.poll(() => workbench.webview.locator("body").innerText()).toContain("return found ?? post;");
  await workbench.screenshotInEachTheme("regions");
});
