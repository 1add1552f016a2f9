import { appendFileSync, existsSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Inbox } from "./inbox";
import { Model, tool, type Turn } from "./model";
import { paths } from "./paths";
import type { Program } from "./program";
import type { Sandbox } from "./sandbox";
import { Terminal } from "./terminal";
import { until } from "./wait";

/** What Codex's own prompt for a command always says. */
export const CODEX_DIALOG = "Would you like to run the following command?";

const ENV = { SCRIPTED_KEY: "a-dummy-key-for-the-scripted-model" };

/** A command that asks to leave the sandbox. */
export const escalated = (cmd: string, more: object = {}): Turn =>
  tool("exec_command", { cmd, sandbox_permissions: "require_escalated", justification: "It has to write.", ...more });

export const patch = (...lines: string[]): Turn =>
  tool("apply_patch", { freeform: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });

/** The real Codex, connected by `sayso connect`, with a scripted model behind it. */
export class Codex {
  private daemon?: Program;
  private hooksAreReviewed = false;

  private constructor(
    private readonly sandbox: Sandbox,
    readonly model: Model,
  ) {}

  static async connect(inbox: Inbox): Promise<Codex> {
    const { sandbox } = inbox;
    const model = await Model.start(sandbox);
    sandbox.makeFolder("home/.codex");
    sandbox.write("home/.codex/config.toml", configuration(model, sandbox));
    await inbox.cli("connect", "codex", "--yes");
    return new Codex(sandbox, model);
  }

  configure(toml: string): void {
    appendFileSync(join(this.sandbox.home, ".codex/config.toml"), `\n${toml}\n`);
  }

  /** Started here, since a daemon that Codex starts by itself is detached and brings an updater along. */
  async startDaemon(): Promise<Program> {
    if (this.daemon?.running) return this.daemon;
    const daemon = this.sandbox.start(paths.codex, ["app-server", "--listen", "unix://"], { env: ENV });
    this.daemon = daemon;
    const link = join(this.sandbox.home, ".codex/app-server-control/app-server-control.sock");
    await until("Codex's daemon to listen", async () => {
      return existsSync(link) && this.sandbox.run(paths.codex, ["app-server", "daemon", "version"]);
    });
    // The socket itself lies outside the sandbox.
    const socket = realpathSync(link);
    this.sandbox.onClose(() => [socket, `${socket}.lock`].forEach((file) => rmSync(file, { force: true })));
    return daemon;
  }

  /** Starts an interactive session on a first prompt. The first one passes the review of the hooks. */
  async start(prompt: string, { daemon = true, trustHooks = true, model = "" } = {}): Promise<Terminal> {
    if (daemon) await this.startDaemon();
    const options = [...(daemon ? [] : ["--no-daemon"]), ...(model ? ["--model", model] : [])];
    const terminal = await Terminal.start(this.sandbox, [paths.codex, ...options, prompt], ENV);
    if (!this.hooksAreReviewed) {
      await terminal.shows("Hooks need review");
      if (trustHooks) await terminal.pressUntilGone("Down", "› 1. Review hooks");
      await terminal.pressUntilGone(trustHooks ? "Enter" : "Escape", "Hooks need review");
      this.hooksAreReviewed = trustHooks;
    }
    return terminal;
  }

  /** Has the hooks trusted as a user does, in a terminal that is then left open. */
  async trustHooks(): Promise<void> {
    const terminal = await this.start("", { daemon: false });
    await terminal.shows("Ask Codex to do anything");
  }

  /** Starts `codex exec`, which runs only hooks that are trusted. */
  exec(prompt: string, ...options: string[]): Program {
    return this.sandbox.start(paths.codex, ["exec", "--skip-git-repo-check", ...options, prompt], { env: ENV });
  }
}

/** Everything that would reach beyond loopback is off, and the other dialogs of a first start are skipped. */
function configuration(model: Model, sandbox: Sandbox): string {
  return `model = "gpt-5.5"
model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false
suppress_unstable_features_warning = true
analytics.enabled = false
feedback.enabled = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"

[tui]
animations = false
show_tooltips = false

[features]
apps = false
plugins = false
daemon_updates = false
shell_snapshot = false
default_mode_request_user_input = true

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects."${sandbox.project}"]
trust_level = "trusted"
`;
}
