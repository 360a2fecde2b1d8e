import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";
import { useWorkbench } from "./support/suite";

const repo = TestRepo.create({ "a.ts": "export const a = 0;\n" });
checkpoint(repo.root, ["save", "Chat routing", "--run", "git grep -q best"]);
const { forks } = checkpoint(repo.root, ["fork", "--count", "2", "--into", temporaryFolder(), "--json"]).json;
const [best, other] = forks.map(({ path }) => new TestRepo(path));
best.write({ "a.ts": "export const best = 1;\n" });
other.write({ "b.ts": "export {};\n" });
for (const { root } of [best, other]) checkpoint(root, ["verify", "--yes"]);
const workbench = useWorkbench(() => ({ open: repo.root }));

test("a fork's row has its changes and checks, and compares, adopts and discards it", async () => {
  const { tree } = workbench;
  await tree.show();
  await tree.expand("Other branches");
  await expect.poll(() => tree.description("fork-1")).toBe("1 file +1 -1 · passed");
  await expect.poll(() => tree.description("fork-2")).toBe("1 file +1 -0 · failed");
  await tree.clickInlineAction("fork-1", "Compare Fork");
  await workbench.quickInput.pick("chat-routing-fork-2");
  await expect.poll(() => workbench.activeTab()).toContain("chat-routing-fork-1 ↔ chat-routing-fork-2");
  await workbench.screenshotInEachTheme("forks");
  await tree.clickInlineAction("fork-1", "Adopt Fork");
  await workbench.answerModal("Adopt");
  await expect.poll(() => repo.read("a.ts")).toContain("best");
  await workbench.run("Checkpoint: Remove Fork");
  await workbench.quickInput.pick("chat-routing-fork-2");
  expect((await workbench.modal()).detail).toContain("The Trash keeps uncommitted changes (b.ts)");
  await workbench.answerModal("Discard");
  await expect.poll(() => other.exists(".")).toBe(false);
});
