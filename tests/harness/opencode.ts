import type { Inbox } from "./inbox";
import { Model, tool, type Turn } from "./model";
import { paths } from "./paths";
import type { Program } from "./program";
import type { Sandbox } from "./sandbox";
import { Terminal } from "./terminal";

const CONFIG = "home/.config/opencode";

/** The real OpenCode, connected by `sayso connect`, with a scripted model behind it. */
export class OpenCode {
  /** What its own permission dialog always says. */
  static readonly DIALOG = "Permission required";

  private constructor(
    private readonly sandbox: Sandbox,
    readonly model: Model,
  ) {}

  static shell(command: string): Turn {
    return tool("bash", { command });
  }

  /** `config` goes over a configuration that asks about commands and edits. */
  static async connect(inbox: Inbox, config: object = {}): Promise<OpenCode> {
    const { sandbox } = inbox;
    const model = await Model.start(sandbox);
    // With these two in place, it does not go to npm for its plugin library.
    sandbox.makeFolder(`${CONFIG}/node_modules`);
    const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
    sandbox.write(`${CONFIG}/package-lock.json`, JSON.stringify(lock));
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      // It gives `apply_patch`, in place of `edit` and `write`, to a model with a name like the second.
      models: { plain: {}, "gpt-5": {} },
      options: { baseURL: `${model.url}/v1`, apiKey: "a-dummy-key" },
    };
    const usual = {
      model: "scripted/plain",
      provider: { scripted },
      enabled_providers: ["scripted"],
      permission: { bash: "ask", edit: "ask" },
      autoupdate: false,
      share: "disabled",
    };
    sandbox.write(`${CONFIG}/opencode.json`, JSON.stringify({ ...usual, ...config }));
    await inbox.cli("connect", "opencode", "--yes");
    return new OpenCode(sandbox, model);
  }

  /** Starts an interactive session on a first prompt. */
  start(prompt: string, ...options: string[]): Promise<Terminal> {
    return Terminal.start(this.sandbox, [paths.opencode, ...options, "--prompt", prompt], this.env);
  }

  /** Starts `opencode run`. */
  run(prompt: string): Program {
    return this.sandbox.start(paths.opencode, ["run", prompt], { env: this.env });
  }

  private get env(): Record<string, string> {
    return {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      npm_config_offline: "true",
      // Any other download ends at the scripted model, which is no proxy.
      HTTPS_PROXY: this.model.url,
    };
  }
}
