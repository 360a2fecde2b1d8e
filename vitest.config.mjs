import { readFileSync } from "node:fs";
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
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
