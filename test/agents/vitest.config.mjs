import { defineConfig } from "vitest/config";
import base from "../../vitest.config.mjs";

const own = { include: ["test/agents/*.test.ts"], globalSetup: [], testTimeout: 600_000 };

export default defineConfig({ ...base, test: { ...base.test, ...own } });
