import { TestRepo } from "../support/repo";

// The package is there from the start, as VS Code's watcher may miss a folder that is made together with its parent.
export default () => ({
  open: TestRepo.create({ "apps/shop/plan.txt": "Next: ship\n", "apps/shop/guide.md": "Guide\n" }).root,
});
