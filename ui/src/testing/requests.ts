import type { Choice, Question, RequestDetail, ResponseKind } from "../api/generated";

export const choice = (label: string, response: ResponseKind, rest: Partial<Choice> = {}): Choice => ({
  label,
  response,
  variant: null,
  input: null,
  consequence: null,
  confirm: false,
  ...rest,
});

export function command(id: string, rest: Partial<RequestDetail> = {}): RequestDetail {
  return {
    id,
    kind: "permission",
    state: "open",
    subject_kind: "command",
    subject: { type: "command", command: `make ${id}`, shell: "posix" },
    summary: `make ${id}`,
    summary_is_cut: false,
    summary_focus: 0,
    judging: false,
    signature: null,
    repository: null,
    allowed_before: null,
    leaves_sandbox: false,
    question_count: 0,
    risk: "medium",
    reasons: [],
    created_at: new Date().toISOString(),
    expires_at: null,
    agent: "claude-code",
    asker: "Claude Code",
    session_id: null,
    session_key: null,
    session_title: null,
    subagent: null,
    subagent_id: null,
    project: "tidepool",
    cwd: "/home/user/tidepool",
    branch: "main",
    sample: false,
    action: null,
    surface: null,
    tool: "Bash",
    input: {},
    call_id: null,
    requester: null,
    requester_words: null,
    preview: null,
    choices: [
      choice("Allow", "approve"),
      choice("Deny", "reject"),
      choice("Deny with a note", "reject", { input: "note" }),
      choice("Deny and stop", "reject", { variant: "stop" }),
      choice("Edit", "approve", { input: "edited_command" }),
      choice("Answer in terminal", "hand_back"),
    ],
    grant_offers: [{ reach: "prefix", scope: "session", pattern: "make", label: "This prefix", description: "" }],
    no_grant_because: null,
    cancel_reason: null,
    decided_at: null,
    decided_by: null,
    response: null,
    delivered_at: null,
    result: null,
    reply_to: null,
    repeat_key: null,
    history: [],
    ...rest,
  };
}

export function plan(id: string): RequestDetail {
  return command(id, {
    kind: "user_action",
    subject_kind: "plan",
    subject: { type: "plan", markdown: "Do it." },
    risk: null,
    grant_offers: [],
    choices: [
      choice("Approve plan", "approve"),
      choice("Accept edits", "approve", { variant: "accept-edits" }),
      choice("Bypass all permissions", "approve", { variant: "bypass", confirm: true }),
      choice("Request changes", "request_changes", { input: "text" }),
      choice("Reject", "reject"),
    ],
  });
}

export const question = (text: string, labels: string[] = [], rest: Partial<Question> = {}): Question => ({
  text,
  header: null,
  multiple: false,
  options: labels.map((label) => ({ label, description: null, key: null })),
  options_only: false,
  secret: false,
  context: null,
  ...rest,
});

const TWO_QUESTIONS = [
  question("Which store?", ["SQLite", "Files"]),
  question("Which parts?", ["Notes", "Photos"], { multiple: true }),
];

export function questions(id: string, asked = TWO_QUESTIONS): RequestDetail {
  return command(id, {
    kind: "user_action",
    subject_kind: "questions",
    subject: { type: "questions", questions: asked },
    risk: null,
    grant_offers: [],
    choices: [choice("Send answers", "answer", { input: "answers" }), choice("Decline", "reject")],
  });
}
