import { machine } from "node:os";
import { join, resolve } from "node:path";

const repository = resolve(import.meta.dirname, "../..");
const target = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target");
const modules = join(repository, "tests/node_modules");

/** Holds `sayso`, and a `sayso-desktop` with the `automation` feature. */
const binaries = resolve(process.env.SAYSO_BIN_DIR ?? join(target, "debug"));

export const paths = {
  sayso: join(binaries, "sayso"),
  desktop: join(binaries, "sayso-desktop"),
  /** A build without the feature. */
  shippedDesktop: join(binaries, "sayso-desktop-as-shipped"),
  releaseSayso: join(target, "release/sayso"),
  releaseDesktop: join(target, "release/sayso-desktop"),
  emptyApp: join(target, "release/empty-app"),
  claude: join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
  gemini: join(modules, "@google/gemini-cli/bundle/gemini.js"),
  codex: join(modules, `@openai/codex-linux-${process.arch}/vendor/${machine()}-unknown-linux-musl/bin/codex`),
  opencode: join(modules, `opencode-linux-${process.arch}/bin/opencode`),
  testingLibrary: join(modules, "@testing-library/dom/dist/@testing-library/dom.umd.min.js"),
  axe: join(modules, "axe-core/axe.min.js"),
  /** Where scripts/setup.sh has `sayso` download them. */
  speechModel: (size: string) => join(target, `tools/speech/models/openai--whisper-${size}`),
  piper: join(target, "tools/piper"),
  locales: join(repository, "locales"),
  /** Screenshots, and what failed tests leave behind. */
  output: join(target, "e2e"),
};
