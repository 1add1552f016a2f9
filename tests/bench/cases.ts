import { permissionRequest, type Sandbox } from "../harness";
import { hookAgainstCat } from "./hook";
import type { Measurement } from "./measurement";
import { timeToRow } from "./window";

export interface Case {
  name: string;
  /** The most that the measurement may be. */
  target: number;
  unit: "× cat" | "ms";
  measure: (sandbox: Sandbox) => Promise<Measurement>;
}

const call = { tool_name: "Bash", tool_input: { command: "cargo build" }, tool_use_id: "toolu_01" };
const output = { stdout: "   Compiling tidepool v0.1.0\n".repeat(150), stderr: "", interrupted: false };

/** Events that need no person. */
const EVENTS = { PreToolUse: call, PostToolUse: { ...call, tool_response: output, duration_ms: 472 } };

export const CASES: Case[] = [
  ...Object.entries(EVENTS).flatMap(([event, fields]) =>
    (["up", "down"] as const).map((inbox): Case => ({
      name: `hook, ${event}, inbox ${inbox}`,
      target: 4,
      unit: "× cat",
      measure: (sandbox) => hookAgainstCat(sandbox, inbox, event, fields),
    })),
  ),
  {
    name: "hook, auto-approved and stored",
    target: 4,
    unit: "× cat",
    measure: (sandbox) =>
      hookAgainstCat(sandbox, "up", "PermissionRequest", permissionRequest("Bash", { command: "cargo test" })),
  },
  { name: "window, hook start to visible row", target: 200, unit: "ms", measure: timeToRow },
];
