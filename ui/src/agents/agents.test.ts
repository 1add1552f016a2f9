import { act, screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { AgentInfo } from "../api/generated";
import { navigate } from "../app/navigation";
import { agent } from "../testing/agents";
import { click, executed, openWindowOn, press, settle } from "../testing/window";

const button = (name: string) => screen.getByRole("button", { name });

async function openAgents(world: { agents: AgentInfo[] }) {
  const core = await openWindowOn(world);
  core.overrides["action.preview"] = () => executed({ targets: [], steps: [], files: [], fingerprint: "seen" });
  act(() => navigate("settings", { section: "agents" }));
  await settle();
  return core;
}

test("an agent that is not installed has no section, can still be connected, and then shows its next step", async () => {
  const cam = agent("cam", "CAM", { installed: false, next_step: "Restart its watcher." });
  const world = { agents: [{ ...cam, connection: "not_connected" } as AgentInfo] };
  const core = await openAgents(world);
  expect(screen.queryByRole("region", { name: "CAM" })).toBeNull();
  await click(button("Connect CAM"));
  expect(within(screen.getByRole("dialog")).queryByRole("checkbox")).toBeNull();
  await click(button("Connect"));
  expect(core.argumentsOf("agent.connect")).toEqual([{ agent: "cam", mcp: false, fingerprint: "seen" }]);
  world.agents = [cam];
  await core.changed();
  expect(screen.getByRole("region", { name: "CAM" }).textContent).toContain("Restart its watcher.");
});

test("what is left to do after connecting is said once, and not as an error", async () => {
  const codex = agent("codex", "Codex", { next_step: "Trust the hooks at its next start." });
  const world = { agents: [{ ...codex, connection: "not_connected" } as AgentInfo] };
  const core = await openAgents(world);
  await click(button("Connect Codex"));
  await click(button("Connect"));
  world.agents = [{ ...codex, problem: "The hooks are not trusted yet." }];
  await core.changed();
  expect(screen.getByText("The hooks are not trusted yet.").closest(".error-line")).toBeNull();
  expect(screen.getByRole("region", { name: "Codex" }).textContent).not.toContain(codex.next_step);
});

test("an agent has a switch, its abilities and a check", async () => {
  const abilities = [{ kind: "stop", support: "limited", note: "Only in tmux." } as const];
  const core = await openAgents({ agents: [agent("codex", "Codex", { abilities })] });
  core.overrides["agent.check"] = () => executed([{ name: "Hook", ok: false, detail: "It was not found." }]);
  await click(screen.getByRole("switch", { name: "Take requests from Codex" }));
  expect(core.argumentsOf("settings.set")).toEqual([{ key: "agents.disabled", value: ["codex"] }]);
  await click(button("What it can do"));
  expect(screen.getByRole("region", { name: "Codex" }).textContent).toContain("Stop a turn LimitedOnly in tmux.");
  await click(button("Check"));
  expect(screen.getByRole("dialog").textContent).toMatch(/needs your attention.*Failed.*It was not found/);
});

test("Mod+Enter confirms a preview", async () => {
  const core = await openAgents({ agents: [agent("codex", "Codex", { connection: "not_connected" })] });
  await click(button("Connect Codex"));
  await press("Enter", { ctrlKey: true });
  expect(core.callsOf("agent.connect")).toBe(1);
});
