import { afterAll } from "vitest";
import { isolateEnvironment } from "../../scripts/support/environment.mjs";
import { removeTemporaryFolders } from "./repo";

isolateEnvironment();
afterAll(removeTemporaryFolders);
