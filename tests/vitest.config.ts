import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["*.test.ts"],
    // Each wait in the harness gives up sooner, and says what it waited for.
    testTimeout: 300_000,
    hookTimeout: 120_000,
    minWorkers: 1,
    maxWorkers: 2,
    reporters: "verbose",
  },
});
