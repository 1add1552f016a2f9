import type { Inbox } from "./inbox";
import { Model, type Turn } from "./model";
import { paths } from "./paths";
import type { Sandbox } from "./sandbox";
import { Terminal } from "./terminal";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  // A named model spares the calls that would choose one.
  model: { name: "gemini-2.5-pro" },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  tools: { useRipgrep: false },
};

/** The real Gemini CLI, connected by `sayso connect`, with a scripted model behind it. */
export class Gemini {
  /** What its permission dialog always says. */
  static readonly DIALOG = "1. Allow once";

  private constructor(
    private readonly sandbox: Sandbox,
    readonly model: Model,
  ) {}

  static async connect(inbox: Inbox, ...flags: string[]): Promise<Gemini> {
    const { sandbox } = inbox;
    sandbox.makeFolder("home/.gemini");
    sandbox.write("home/.gemini/settings.json", JSON.stringify(SETTINGS));
    sandbox.write("home/.gemini/trustedFolders.json", JSON.stringify({ [sandbox.project]: "TRUST_FOLDER" }));
    await inbox.cli("connect", "gemini-cli", "--yes", ...flags);
    return new Gemini(sandbox, await Model.start(sandbox));
  }

  /** A turn that runs these commands side by side. */
  static readonly shell = (...commands: string[]): Turn => ({
    tools: commands.map((command) => ({ name: "run_shell_command", input: { command } })),
  });

  /** Starts an interactive session on a first prompt, if there is one. */
  start(prompt?: string, { seesTmux = true, flags = [] as string[] } = {}): Promise<Terminal> {
    const wrapper = seesTmux ? [] : ["env", "-u", "TMUX", "-u", "TMUX_PANE"];
    const first = prompt ? ["--prompt-interactive", prompt] : [];
    const command = [...wrapper, process.execPath, paths.gemini, ...flags, ...first];
    const env = { GEMINI_API_KEY: "a-dummy-key-for-the-scripted-model", GOOGLE_GEMINI_BASE_URL: this.model.url };
    return Terminal.start(this.sandbox, command, env);
  }
}
