// What the scripted model has Claude Code ask.

import type { Claude } from "./claude";
import { tool } from "./model";
import type { Terminal } from "./terminal";

const PLAN = "# Add a health check\n\n1. Add `GET /health`.\n2. Cover it with a test.\n";

/** Claude Code tells the model which file to write its plan to. */
export async function proposePlan(claude: Claude): Promise<Terminal> {
  claude.model.will(
    (input) => tool("Write", { file_path: /\/\S+\/plans\/[\w-]+\.md/.exec(input)?.[0], content: PLAN }),
    tool("ExitPlanMode", {}),
  );
  return claude.start("Plan a health check", { mode: "plan" });
}

export function question(text: string, labels: string[], multiSelect = false) {
  const options = labels.map((label) => ({ label, description: "An option" }));
  return { question: text, header: "Choice", multiSelect, options };
}
