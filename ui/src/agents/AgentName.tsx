import { AgentText } from "../text/AgentText";
import "./agents.css";

/** Plain shapes of our own, on a 12 unit grid. The triangle and the diamond are taken: they mean risk. */
const MARKS: Record<string, string | undefined> = {
  "claude-code": "M6 1.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z",
  codex: "M3 2h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1z",
  opencode: "M1.5 10V6.5a4.5 4.5 0 0 1 9 0V10h-3V6.5a1.5 1.5 0 0 0-3 0V10z",
  "gemini-cli": "M4.5 1.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
  cam: "M2 2h3.3v3.3H2zm4.7 0H10v3.3H6.7zM2 6.7h3.3V10H2zm4.7 0H10V10H6.7z",
};
const NEUTRAL = "M6 1.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zm0 1.3a3.2 3.2 0 1 1 0 6.4 3.2 3.2 0 0 1 0-6.4z";

export interface Asker {
  /** The agent's id. A script or an MCP host has none. */
  agent: string | null;
  name: string;
}

export function AgentMark({ agent }: Pick<Asker, "agent">) {
  const shape = agent !== null && Object.hasOwn(MARKS, agent) ? MARKS[agent] : NEUTRAL;
  return (
    <svg className="agent-mark" viewBox="0 0 12 12" fill="currentColor" fillRule="evenodd" aria-hidden>
      <path d={shape} />
    </svg>
  );
}

/** Who asks, as a mark and a name. Several get all their marks, and their names in a list. */
export function AgentName({ of, className = "" }: { of: Asker | Asker[]; className?: string }) {
  const askers = [...new Map([of].flat().map((asker) => [asker.name, asker])).values()];
  return (
    <span className={`agent-name ${className}`}>
      {askers.map(({ agent, name }) => (
        <AgentMark key={name} agent={agent} />
      ))}
      <AgentText text={askers.map(({ name }) => name).join(", ")} line />
    </span>
  );
}
