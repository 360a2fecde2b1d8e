import { defineConfig } from "vitest/config";
import base from "../../vitest.config.mjs";

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["test/browser/*.test.ts"],
    globalSetup: "test/browser/support/package.ts",
    // One editor at a time: two would starve each other on a small machine.
    fileParallelism: false,
    hookTimeout: 300_000,
    testTimeout: 240_000,
    expect: { poll: { timeout: 45_000, interval: 100 } },
  },
});
