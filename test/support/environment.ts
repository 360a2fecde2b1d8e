import { afterAll } from "vitest";
import { isolateEnvironment } from "../launch/environment.mjs";
import { removeTemporaryFolders } from "./repo";

isolateEnvironment();
afterAll(removeTemporaryFolders);
