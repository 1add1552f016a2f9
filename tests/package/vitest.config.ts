import { defineConfig } from "vitest/config";
import base from "../vitest.config";

/** `scripts/test-package` installs Sayso and runs these. */
export default defineConfig({
  test: { ...base.test, include: ["package/*.test.ts"], setupFiles: "package/unprivileged.ts" },
});
