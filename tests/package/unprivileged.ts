// Root could read a file that is installed with the wrong mode, so a test run by root becomes `nobody`.

import { chownSync, copyFileSync, mkdtempSync, readdirSync, rmSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { paths } from "../harness";

const NOBODY = 65534;

process.env.PATH = `${dirname(paths.sayso)}:/usr/bin:/bin`;

if (process.getuid?.() === 0) {
  // The checkout may be closed to other users.
  const folder = mkdtempSync(join(tmpdir(), "sayso-nobody-"));
  chownSync(folder, NOBODY, NOBODY);
  copyFileSync(paths.claude, join(folder, "claude"));
  Object.assign(paths, { claude: join(folder, "claude"), output: join(folder, "evidence") });
  process.setgroups?.([]);
  process.setgid?.(NOBODY);
  process.setuid?.(NOBODY);

  afterAll(() => {
    rmSync(paths.claude);
    if (readdirSync(folder).length === 0) rmdirSync(folder);
  });
}
