import type { AgentInfo, Notice, Session } from "../api/generated";

const NOW = new Date().toISOString();

export function agent(id: string, name: string, rest: Partial<AgentInfo> = {}): AgentInfo {
  return {
    id,
    name,
    installed: true,
    connection: "connected",
    mcp_registered: false,
    config_path: `/home/user/.${id}/settings.json`,
    problem: null,
    last_heard_at: null,
    enabled: true,
    offers_mcp: false,
    next_step: "",
    abilities: [],
    ...rest,
  };
}

/** A Codex session under "Your turn". */
export function finished(id: string, rest: Partial<Session> = {}): Session {
  return {
    key: `codex:${id}`,
    session_id: id,
    agent: "codex",
    agent_name: "Codex",
    title: `Task ${id}`,
    status: "idle",
    cwd: "/home/user/tidepool",
    project: "tidepool",
    branch: "main",
    mode: null,
    unattended: false,
    sample: false,
    last_message: "Done.",
    turn_ended_at: NOW,
    started_at: NOW,
    last_seen_at: NOW,
    transcript_path: null,
    process: null,
    environment: {},
    ...rest,
  };
}

export const CRASH: Notice = {
  id: "crash",
  kind: "crashed",
  title: "Stopped unexpectedly",
  body: "Killed while linking",
  output: "Compiling ledger\nKilled",
  risk: "high",
  source: "Codex",
  project: "tidepool",
  session_key: "codex:one",
  request_id: null,
  created_at: NOW,
};
