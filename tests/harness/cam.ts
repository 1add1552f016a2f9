import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Inbox } from "./inbox";
import type { Sandbox } from "./sandbox";
import { Terminal } from "./terminal";

interface Webhook {
  gateway_url: string;
  hook_token: string;
}

/** Plays CAM: it posts where `sayso connect cam` says, and its agents run in the sandbox's default tmux server. */
export class Cam {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly webhook: Webhook,
  ) {}

  /** The inbox must be running. */
  static async connect(inbox: Inbox): Promise<Cam> {
    await inbox.cli("connect", "cam", "--yes");
    const config = readFileSync(join(inbox.sandbox.home, ".config/code-agent-monitor/config.json"), "utf8");
    return new Cam(inbox.sandbox, (JSON.parse(config) as { webhook: Webhook }).webhook);
  }

  /** Once a test: starts a stand-in agent that asks this, and reports it. It prints `Heard: <the answer>`. */
  async asks(agentId: string, question: string): Promise<Terminal> {
    const script = 'printf "%s\\n> " "$1"; read -r answer; printf "Heard: %s\\n" "$answer"; exec cat';
    const terminal = await Terminal.start(this.sandbox, ["sh", "-c", script, "sh", question], {}, agentId);
    await terminal.shows(question);
    await this.post(agentId, "waiting_for_input", {}, { extracted_message: question });
    return terminal;
  }

  /** Posts a bare event. */
  async post(agentId: string, type: string, data: object, context: object = {}): Promise<void> {
    const event = {
      agent_id: agentId,
      event_type: type,
      project_path: this.sandbox.project,
      event_data: data,
      context,
    };
    const response = await fetch(`${this.webhook.gateway_url}/hooks/agent`, {
      method: "POST",
      headers: { authorization: `Bearer ${this.webhook.hook_token}`, "content-type": "application/json" },
      body: JSON.stringify(event),
    });
    if (!response.ok) throw new Error(`The inbox refused CAM's event: ${await response.text()}`);
  }
}
