import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [
    {
      name: "markdown-as-text",
      load: (id) => (id.endsWith(".md") ? `export default ${JSON.stringify(readFileSync(id, "utf8"))}` : undefined),
    },
  ],
  test: {
    include: ["test/{core,cli,mcp,project}/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/environment.ts",
    // The tests mostly wait for git and the command line, so no core is kept back for vitest itself.
    maxWorkers: availableParallelism(),
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
