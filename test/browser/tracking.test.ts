import { expect, test } from "vitest";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const NOTE = "# Coupons\n\n## Done\n- Added coupons.\n\n## Next steps\n1. Round once.\n";
const workbench = useWorkbench(() => ({ open: TestRepo.create({ "api/HANDOVER.md": NOTE }).root }));

test("a guessed note is hidden from its row's menu, and Undo brings it back", async () => {
  const { tree } = workbench;
  await tree.show();
  await tree.chooseFromContextMenu("Coupons", "Not a Checkpoint");
  await expect.poll(() => tree.labels()).not.toContain("Coupons");
  await workbench.screenshotInEachTheme("not a checkpoint");
  await workbench.clickToastButton(/no longer listed/, "Undo");
  await expect.poll(() => tree.labels()).toContain("Coupons");
});
