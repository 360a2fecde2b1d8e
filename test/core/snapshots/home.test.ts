import { afterEach, expect, test, vi } from "vitest";
import { findWorktreeRoot } from "../../../src/core/git/worktree-root";
import { openProject } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";
import { allObjects, restore, save, saveWithNotices } from "./support";

afterEach(() => vi.unstubAllEnvs());

function dotfiles() {
  const home = TestRepo.create({ ".profile": "one\n", ".config/editor/init": "one\n" });
  home.write({ "Documents/diary.txt": "dear diary\n", "letter.txt": "dear bank\n", "code/shop/a.ts": "1\n" });
  vi.stubEnv("HOME", home.root);
  return home;
}

test("a folder of which the home folder's repository tracks nothing is a project of its own", async () => {
  const home = dotfiles();
  const shop = new TestRepo(home.path("code/shop"));
  expect([(await openProject(shop.root)).root, findWorktreeRoot(shop.root)]).toEqual([shop.root, null]);
  const { notices } = await saveWithNotices(shop);
  expect(notices).toMatchObject([{ code: "no-repository", message: expect.stringContaining("home folder") }]);
  expect([shop.exists(".agents"), home.exists(".agents")]).toEqual([true, false]);
  expect(allObjects(home)).not.toContain("dear");
});

test.each(["", ".config/editor"])(
  "a save in ~/%s holds tracked edits, and says that it holds no more",
  async (start) => {
    const home = dotfiles().write({ ".config/editor/init": "two\n" });
    const { checkpoint, notices } = await saveWithNotices(new TestRepo(home.path(start)));
    expect(notices.map(({ code }) => code)).toContain("left-out-home");
    expect(allObjects(home)).not.toMatch(/dear|diary/);

    home.git("checkout", "--", ".");
    home.git("config", "status.showUntrackedFiles", "all");
    await restore(home, checkpoint);
    expect([home.read(".config/editor/init"), home.read("Documents/diary.txt")]).toEqual(["two\n", "dear diary\n"]);
  },
);

test("a project that is the home folder can ask for its untracked files", async () => {
  const home = dotfiles();
  home.git("config", "status.showUntrackedFiles", "all");
  await save(home);
  expect(allObjects(home)).toContain("dear diary");
});
