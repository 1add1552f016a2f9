import { join } from "node:path";
import { expect } from "vitest";
import { test as base } from "../harness/test";

/** For a user with an empty HOME and no `SAYSO_HOME`. `data` is where Sayso then keeps its files. */
export const test = base.extend<{ data: string }>({
  data: [
    async ({ sandbox }, use) => {
      expect(process.getuid?.()).not.toBe(0);
      delete sandbox.env.SAYSO_HOME;
      await use(join(sandbox.home, ".local/share/sayso"));
    },
    { auto: true },
  ],
});
