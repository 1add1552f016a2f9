import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "../../ui/src/api/generated";
import type { Inbox } from "./inbox";
import { Model } from "./model";
import { paths } from "./paths";
import type { Program } from "./program";
import type { Sandbox } from "./sandbox";
import { Terminal } from "./terminal";
import { until } from "./wait";

const KEY = "a-dummy-key-for-the-scripted-model";

/** What Claude Code's own permission dialog always says. */
export const DIALOG = "Do you want to proceed?";

interface Start {
  mode?: string;
  seesTmux?: boolean;
  tmuxSession?: string;
}

/** The real Claude Code, connected by `sayso connect`, with a scripted model behind it. */
export class Claude {
  private constructor(
    private readonly sandbox: Sandbox,
    readonly model: Model,
  ) {}

  static async connect(inbox: Inbox): Promise<Claude> {
    const { sandbox } = inbox;
    // Skips the dialogs of a first start. A key is remembered by its last 20 characters.
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [sandbox.project]: { hasTrustDialogAccepted: true } },
    };
    sandbox.write("home/.claude.json", JSON.stringify(state));
    sandbox.makeFolder("home/.claude");
    await inbox.cli("connect", "claude-code", "--yes");
    return new Claude(sandbox, await Model.start(sandbox));
  }

  /** Starts an interactive session on a first prompt. The model cannot play `auto` mode's safety check. */
  start(prompt: string, { mode = "default", seesTmux = true, tmuxSession }: Start = {}): Promise<Terminal> {
    const wrapper = seesTmux ? [] : ["env", "-u", "TMUX", "-u", "TMUX_PANE"];
    return Terminal.start(
      this.sandbox,
      [...wrapper, paths.claude, "--permission-mode", mode, prompt],
      this.env,
      tmuxSession,
    );
  }

  /** Starts `claude -p`. */
  print(prompt: string): Program {
    return this.sandbox.start(paths.claude, ["--permission-mode", "default", "-p", prompt], { env: this.env });
  }

  /** Waits until Claude Code itself says that it is idle, which is a little after its last hook. */
  async rests({ process }: Session): Promise<void> {
    const file = join(this.sandbox.home, `.claude/sessions/${String(process?.pid)}.json`);
    const status = () => (JSON.parse(readFileSync(file, "utf8")) as { status: string }).status;
    await until("Claude Code to be idle", () => status() === "idle");
  }

  private get env(): Record<string, string> {
    return {
      ANTHROPIC_BASE_URL: this.model.url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
    };
  }
}
