// Every agent at once, each the real program but CAM, in one project.

import { expect } from "vitest";
import type { Check } from "../ui/src/api/generated";
import { bash, Cam, CODEX_DIALOG, DIALOG, escalated, Gemini, OpenCode, until } from "./harness";
import { test } from "./harness/test";

test(
  "all agents wait at once, and no answer crosses",
  { timeout: 400_000 },
  async ({ inbox, sandbox, claude, codex, gemini }) => {
    await inbox.serve();
    const opencode = await OpenCode.connect(inbox);
    const cam = await Cam.connect(inbox);
    const agents = [
      { id: "claude-code", program: claude, shell: bash, dialog: DIALOG, allowed: false },
      { id: "codex", program: codex, shell: escalated, dialog: CODEX_DIALOG, allowed: true },
      {
        id: "opencode",
        program: opencode,
        shell: (command: string) => OpenCode.shell(command),
        dialog: OpenCode.DIALOG,
        allowed: false,
      },
      { id: "gemini-cli", program: gemini, shell: Gemini.shell, dialog: Gemini.DIALOG, allowed: true },
    ];
    const waiting = [];
    for (const agent of agents) {
      agent.program.model.will(agent.shell(`touch by-${agent.id}`));
      const terminal = await agent.program.start("Make a file");
      const request = await inbox.asked(`touch by-${agent.id}`);
      await terminal.shows(agent.dialog);
      expect(request.agent).toBe(agent.id);
      waiting.push({ ...agent, terminal, request });
    }
    const camTerminal = await cam.asks("cam-1", "What should the release be called?");
    const question = await inbox.asked("What should the release be called?");
    expect((await inbox.start("reply", "y").ended()).stderr).toContain(question.id.slice(0, 8));

    const checks = await inbox.json<Check[]>("doctor");
    expect(checks.filter(({ name }) => name.endsWith(": hook"))).toHaveLength(agents.length);

    await inbox.cli("reply", "Tidepool", question.id);
    await camTerminal.shows("Heard: Tidepool");
    // The newest first, so that an answer that went by position would reach the wrong agent.
    for (let last = waiting.pop(); last; last = waiting.pop()) {
      const { id, request, allowed, program } = last;
      await inbox.cli("reply", allowed ? "y" : "n", request.id);
      await inbox.reaches(request, allowed ? "executed" : "rejected");
      await until(`${id} to go on`, () => program.model.inputs.length === 2);
      expect((await inbox.requests()).map((open) => open.id)).toEqual(waiting.map((other) => other.request.id));
      for (const other of waiting) {
        await other.terminal.shows(other.dialog);
        expect(other.program.model.inputs).toHaveLength(1);
      }
    }
    expect(agents.map(({ id }) => sandbox.projectHas(`by-${id}`))).toEqual(agents.map(({ allowed }) => allowed));
    expect(await inbox.notices()).toEqual([]);
  },
);
