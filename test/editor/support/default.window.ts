import { TestRepo } from "../../support/repo";

export default () => ({ open: TestRepo.create({ "README.md": "# Example\n" }).root });
