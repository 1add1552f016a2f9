// Generated from the Rust types by crates/host/tests/generated_files.rs. Do not edit.

export type Ability = { kind: AbilityKind, support: Support, 
/**
 * The condition or the reason, where support is not plain.
 */
note: string | null, };

export type AbilityKind = "permissions" | "questions" | "plans" | "deny_note" | "prompt_stays" | "follow_up" | "stop" | "transcript" | "jump" | "resume";

/**
 * One action as the registry describes it.
 */
export type ActionInfo = { id: string, title: string, description: string, area: string, effect: Effect, aliases: Array<string>, input_schema: JsonValue, 
/**
 * The policy in force on each surface.
 */
policies: { [key in Surface]?: Policy }, 
/**
 * One for each surface, in the order of `Surface`.
 */
cells: Array<PolicyCell>, };

export type Actor = { kind: ActorKind, surface: Surface | null, 
/**
 * "notification", the name of an MCP host, a device or a peer, or the id of the rule or grant.
 */
detail: string | null, peer?: PeerIdentity, };

export type ActorKind = "person" | "rule" | "grant" | "judge" | "agent" | "system";

export type AgentFolder = "claude_commands" | "claude_skills" | "agents_skills";

export type AgentInfo = { id: string, name: string, 
/**
 * The agent's program or its configuration folder was found.
 */
installed: boolean, connection: Connection, mcp_registered: boolean, config_path: string, problem: string | null, last_heard_at: string | null, 
/**
 * While it is off, its requests stay in its terminal.
 */
enabled: boolean, offers_mcp: boolean, 
/**
 * What the person has to do, or to know, once it is connected.
 */
next_step: string, abilities: Array<Ability>, };

/**
 * The one error that crosses the API. The message is for people: it names the cause and the next step.
 */
export type ApiError = { code: ErrorCode, message: string, };

/**
 * A command or a skill in an agent's folder.
 */
export type Asset = { name: string, description: string, 
/**
 * The command's file, or the skill's `SKILL.md`.
 */
path: string, folder: AgentFolder, 
/**
 * Null for the user's own folders.
 */
project: string | null, 
/**
 * Where it leads, if it is a link.
 */
link: string | null, 
/**
 * Null unless Sayso wrote it.
 */
origin: AssetOrigin | null, };

export type AssetFile = { 
/**
 * Null if it is not UTF-8 text.
 */
content: string | null, executable: boolean, 
/**
 * Every file of its skill, relative to the skill's folder. Empty for a command.
 */
skill_files: Array<string>, };

export type AssetList = { assets: Array<Asset>, 
/**
 * The projects that were looked in.
 */
projects: Array<string>, 
/**
 * Why a folder could not be listed.
 */
problems: Array<string>, };

export type AssetOrigin = { kind: EntryKind, name: string, 
/**
 * The library has a later version.
 */
outdated: boolean, 
/**
 * It is no longer as Sayso wrote it.
 */
changed: boolean, };

/**
 * The first two lists are newest first.
 */
export type Away = { decided: Array<RequestRow>, expired: Array<RequestRow>, waiting: Array<RequestRow>, };

export type BackedUp = { path: string, };

/**
 * What a person needs beside a question to decide it. Its asker collects the answer later, and does not wait for it.
 */
export type Brief = { topic: string, 
/**
 * In the agent's words.
 */
background: string | null, 
/**
 * In the agent's words.
 */
recommendation: string | null, 
/**
 * What an approval lets the agent go beyond.
 */
limits: Array<string>, };

export type Caller = { surface: Surface, 
/**
 * The session that a `session_agent` belongs to.
 */
session_key: string | null, 
/**
 * What an MCP host calls itself. It is the host's own claim. For a device or a peer, its name here.
 */
name: string | null, 
/**
 * The paired device that a `remote` call comes from.
 */
device_id?: string, 
/**
 * The linked inbox that a `remote` call comes from.
 */
peer?: Peer, 
/**
 * The call is a press on a notification, which shows too little to allow high risk.
 */
from_notification: boolean, };

export type CancelReason = "expired" | "withdrawn" | "answered_elsewhere" | "handed_back";

/**
 * Says what to read again. It carries no content, so every read still passes the gate.
 */
export type Change = { topic: Topic, id: string | null, session_key: string | null, };

/**
 * One finding of `sayso doctor`.
 */
export type Check = { name: string, ok: boolean, detail: string, };

/**
 * A button, as data. Every surface draws its controls from these.
 */
export type Choice = { label: string, response: ResponseKind, variant: string | null, input: ChoiceInput | null, 
/**
 * What follows from choosing it.
 */
consequence: string | null, 
/**
 * It takes a second step on screen, whatever the request's risk.
 */
confirm: boolean, };

/**
 * What the person supplies with a choice.
 */
export type ChoiceInput = "note" | "edited_command" | "text" | "answers";

export type CliLink = { path: string, 
/**
 * What is left for the person to do.
 */
note: string | null, };

export type Connection = "connected" | "stale" | "not_connected" | "unreadable";

/**
 * One local day's requests.
 */
export type DayStats = { 
/**
 * As `2026-01-31`.
 */
day: string, 
/**
 * Settled by a rule, a grant, a repeat or the judge.
 */
automatic: number, 
/**
 * Left to the person, whether they answered here or in the terminal.
 */
asked: number, 
/**
 * How long agents were blocked, in all.
 */
waited_secs: number, };

export type DesktopStatus = { start_at_login: boolean, 
/**
 * Why the shortcut does nothing.
 */
shortcut_problem: string | null, 
/**
 * Why the shortcut for talking does nothing.
 */
talk_shortcut_problem: string | null, 
/**
 * Why no notification can be shown.
 */
notification_problem: string | null, 
/**
 * Why the release feed could not be read, the last time.
 */
update_problem: string | null, 
/**
 * The `sayso` command is inside the app, and has no link on the PATH.
 */
offers_cli_link: boolean, };

export type Device = { id: string, name: string, paired_at: string, last_used_at: string, connected: boolean, 
/**
 * It has subscribed to Web Push.
 */
push: boolean, 
/**
 * Why the last push failed.
 */
push_problem: string | null, };

/**
 * A line with only `new` is added, and one with only `old` is removed.
 */
export type DiffLine = { old: number | null, new: number | null, 
/**
 * The line without its newline. Every second part, from the second on, is a changed word.
 */
parts: Array<string>, };

export type DownloadProgress = { received_mb: number, total_mb: number, };

export type Effect = "reads" | "writes" | "destroys";

export type EntryKind = "prompt" | "skill";

export type ErrorCode = "invalid" | "not_found" | "already_decided" | "refused" | "changed" | "unavailable" | "storage" | "failed" | "relay_refused" | "draft_rejected" | "owner_ask_pending" | "timed_out" | "not_your_turn";

export type Event = "opened" | "approved" | "rejected" | "canceled" | "delivered" | "executed" | "failed" | "remarked" | "performed" | "refused";

export type ExportFormat = "csv" | "jsonl";

export type FileChange = { path: string, kind: FileChangeKind, executable: boolean, 
/**
 * Something to know about this file, such as that it is binary and has no diff.
 */
note: string | null, added: number, removed: number, hunks: Array<Array<DiffLine>>, };

export type FileChangeKind = "create" | "modify" | "delete";

export type Friend = { 
/**
 * Their public key.
 */
id: string, 
/**
 * What they called themselves when they asked or were asked.
 */
name: string, status: Friendship, fingerprint: string, reachable: boolean, last_seen_at: string | null, 
/**
 * Something waits in the outbox for them.
 */
undelivered: boolean, problem: string | null, };

export type FriendCode = { code: string, id: string, name: string, fingerprint: string, };

export type Friendship = "sent" | "received" | "friend" | "blocked";

export type FromDevice = { "type": "pair", code: string, name: string, } | { "type": "hello", credential: string, } | { "type": "invoke", 
/**
 * Higher than any before it on this connection.
 */
id: number, action: string, args: JsonValue, 
/**
 * By the inbox's clock, which `welcome` and `pong` give. A call that was held up on its way is not run.
 */
sent_at?: number, } | { "type": "ping" };

/**
 * A standing "don't ask again".
 */
export type Grant = { id: string, tool: string, 
/**
 * Identifies the calls that it covers, beyond what `pattern` shows.
 */
matcher: string, 
/**
 * The key of the session, or the path of the repository, in which it holds.
 */
holder: string, 
/**
 * The holder, for people.
 */
holder_label: string, created_at: string, expires_at: string | null, uses: number, reach: Reach, scope: Scope, 
/**
 * The command, prefix or tool that would be matched, to be drawn as code.
 */
pattern: string, label: string, 
/**
 * The scope, spelled out.
 */
description: string, };

/**
 * What a grant would have done in its project's history.
 */
export type GrantForecast = { 
/**
 * How many of the project's latest requests it would have approved.
 */
covered: number, 
/**
 * The newest few of those.
 */
examples: Array<RequestRow>, 
/**
 * Those that the person denied, however long ago.
 */
denied: Array<RequestRow>, 
/**
 * How many open requests it would settle now, beside this one.
 */
open: number, };

export type GrantOffer = { reach: Reach, scope: Scope, 
/**
 * The command, prefix or tool that would be matched, to be drawn as code.
 */
pattern: string, label: string, 
/**
 * The scope, spelled out.
 */
description: string, };

/**
 * One line of the append-only record.
 */
export type HistoryEntry = { 
/**
 * Rises with every entry. Pass the last one as `before` for the next page.
 */
seq: number, at: string, event: Event, actor: Actor, 
/**
 * Why: the person's words, the rule's reason or the error.
 */
note: string | null, request_id: string | null, action: string | null, };

export type HistoryFile = { path: string, entries: number, };

/**
 * A decision, or an action that needed none.
 */
export type HistoryItem = { summary: string, 
/**
 * The request as it is now.
 */
request: RequestRow | null, 
/**
 * Rises with every entry. Pass the last one as `before` for the next page.
 */
seq: number, at: string, event: Event, actor: Actor, 
/**
 * Why: the person's words, the rule's reason or the error.
 */
note: string | null, request_id: string | null, action: string | null, };

/**
 * All that needs the person.
 */
export type InboxView = { 
/**
 * Open requests of every kind, oldest first.
 */
requests: Array<RequestRow>, 
/**
 * Sessions that finished a turn and await a prompt, oldest first.
 */
your_turn: Array<Session>, 
/**
 * Newest first.
 */
notices: Array<Notice>, };

export type Invitation = { 
/**
 * The app's address, with the code.
 */
url: string, code: string, expires_at: string, 
/**
 * The URL as a QR code: a string for each row, with 1 for dark.
 */
qr: Array<string>, 
/**
 * No other device can open the URL.
 */
is_local: boolean, 
/**
 * Why the device will get no Web Push.
 */
push_problem: string | null, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type JudgeKey = { 
/**
 * The only origin that it is sent to.
 */
origin: string, store: SecretStore, };

/**
 * The API that the model judge speaks.
 */
export type JudgeProvider = "off" | "openai" | "anthropic";

export type JudgeStatus = { 
/**
 * The scheme, host and port that calls go to.
 */
origin: string | null, 
/**
 * Why there is no origin.
 */
problem: string | null, 
/**
 * The origin is this computer.
 */
local: boolean, key: JudgeKey | null, };

export type JudgeTrial = { example: string, risk: Risk, reason: string, millis: number, };

/**
 * How a jump to a session's terminal went.
 */
export type Jump = { jumped: boolean, 
/**
 * Where to, as a phrase.
 */
place: string | null, 
/**
 * Why not. After a jump, what is left for the person to do.
 */
reason: string | null, folder: string | null, 
/**
 * A line for a shell, which changes to the folder first.
 */
resume_command: string | null, 
/**
 * A line for a shell, where the session runs in a tmux or zellij that no terminal shows, or on another machine.
 */
attach_command: string | null, };

export type Kind = "permission" | "user_action" | "approval";

/**
 * What the window, notifications and the tray speak. Not a keyword, since a language tag has its own spelling.
 */
export type Language = "system" | "en" | "zh-CN";

/**
 * What a change to a prompt, a skill or an agent's file did.
 */
export type LibraryResult = { name: string, version: number | null, written: Array<string>, removed: Array<string>, };

export type LinkInvitation = { code: string, expires_at: string, };

export type LinkStatus = { enabled: boolean, name: string, 
/**
 * The public key.
 */
id: string | null, fingerprint: string | null, port: number | null, 
/**
 * The relay that it is connected to.
 */
relay: string | null, 
/**
 * Says in a sentence which relay it uses.
 */
route: string | null, 
/**
 * Why it is switched on and does not work.
 */
problem: string | null, };

export type LinkedMachine = { 
/**
 * Its public key.
 */
id: string, name: string, fingerprint: string, 
/**
 * Its requests come to this inbox.
 */
shows_here: boolean, 
/**
 * It can read and answer this inbox.
 */
answers_here: boolean, reachable: boolean, 
/**
 * What goes to it passes through a relay.
 */
relayed: boolean, last_seen_at: string | null, problem: string | null, };

/**
 * The last of what a session printed or said.
 */
export type Logs = { text: string, 
/**
 * Where it comes from, as a phrase.
 */
source: string, };

/**
 * The other inbox to which a mirrored request, session or notice belongs.
 */
export type Machine = { id: string, name: string, 
/**
 * While it is not, what it last said is shown, and nothing can be answered.
 */
reachable: boolean, 
/**
 * Set if it is a friend's.
 */
share: ShareLevel | null, 
/**
 * What to give to `ssh`.
 */
login: string | null, };

export type Mandate = { 
/**
 * The owner's hard limit, word for word. It is never sent.
 */
text: string, 
/**
 * What a draft calls it, such as "within the approved budget". The other side sees this.
 */
label: string, };

/**
 * Something to know. It blocks nobody and is outside the inbox's count.
 */
export type Notice = { id: string, kind: NoticeKind, title: string, body: string | null, 
/**
 * The last of what the agent printed.
 */
output: string | null, 
/**
 * How much it matters, where its source says.
 */
risk: Risk | null, 
/**
 * The agent or program that it is about.
 */
source: string | null, project: string | null, session_key: string | null, request_id: string | null, created_at: string, 
/**
 * Set if it belongs to a linked inbox.
 */
machine?: Machine, };

export type NoticeKind = "message" | "warning" | "approved" | "crashed" | "refused" | "update" | "repair" | "paired" | "friend" | "unreachable" | "room" | "shared";

/**
 * What the gate did with a call.
 */
export type Outcome = { "status": "executed", result: JsonValue, } | { "status": "queued", id: string, } | { "status": "disabled", reason: string, };

/**
 * Its first fields are those of an approval in ClawRoom's state file and in a draft.
 */
export type OwnerAnswer = { question_id: string, decision: OwnerDecision, source: string, ts: string, 
/**
 * A draft must repeat it, so the other side sees it.
 */
evidence: string, 
/**
 * For the agent alone.
 */
owner_words: string | null, question_text: string, };

export type OwnerAsked = { ok: boolean, pending_owner_ask: PendingOwnerAsk, note: string, };

export type OwnerDecision = "approve" | "reject";

export type OwnerOption = { label: string, 
/**
 * Choosing it approves going beyond the mandates.
 */
approves: boolean, };

export type OwnerReplied = { ok: boolean, recorded: RecordedAnswer, owner_approvals_count: number, note: string, };

/**
 * The linked inbox that a call comes from.
 */
export type Peer = { 
/**
 * Its public key, which the connection has proved.
 */
id: string, 
/**
 * The surface on which the call was first made, over there.
 */
origin: Surface, 
/**
 * A friend has only these sessions, by key. One of the person's own machines has `None`.
 */
shares: { [key in string]: ShareLevel } | null, };

/**
 * Names a linked inbox in History.
 */
export type PeerIdentity = { id: string, is_friend: boolean, };

export type PendingOwnerAsk = { question_id: string, timeout_at: string, };

export type PhoneStatus = { 
/**
 * The address and port that are open.
 */
listening: string | null, 
/**
 * What a phone opens.
 */
url: string | null, 
/**
 * No other device can open that.
 */
is_local: boolean, 
/**
 * Why it is switched on and not served.
 */
problem: string | null, 
/**
 * Why the last push to ntfy failed.
 */
ntfy_problem: string | null, 
/**
 * A token is kept for the present ntfy server.
 */
has_ntfy_token: boolean, };

export type PoliciesChanged = { 
/**
 * A sentence for each cell that changed.
 */
changed: Array<string>, };

/**
 * Ordered from loose to strict, so that `max` is the stricter of two.
 */
export type Policy = "allow" | "ask" | "disabled";

export type PolicyCell = { surface: Surface, 
/**
 * The policy in force.
 */
policy: Policy, default: Policy, 
/**
 * False where the action is never available on this surface.
 */
offered: boolean, 
/**
 * The policies that the person may choose here.
 */
options: Array<Policy>, 
/**
 * An administrator's file sets a floor here.
 */
managed: boolean, 
/**
 * Why `options` lacks some policy.
 */
restriction: string | null, };

export type PolicyEdit = { 
/**
 * An id or an alias.
 */
action: string, surface: Surface, 
/**
 * Null resets it to the default.
 */
policy: Policy | null, };

export type PolicyText = { text: string, };

export type Preview = { 
/**
 * The paths or things that would change.
 */
targets: Array<string>, 
/**
 * What would happen, a sentence each.
 */
steps: Array<string>, files: Array<FileChange>, 
/**
 * Changes whenever the target or the outcome would. Execution compares it.
 */
fingerprint: string | null, };

/**
 * A pid is reused; together with the start time it names one process.
 */
export type ProcessId = { pid: number, started: number, };

/**
 * How much triage approves by itself. Every profile rates risk in the same way.
 */
export type Profile = "off" | "strict" | "standard";

/**
 * What a requester learns about its own request.
 */
export type Progress = { id: string, state: State, summary: string, 
/**
 * What the action returned.
 */
result: JsonValue | null, error: ApiError | null, 
/**
 * One list for each question.
 */
answers: Array<Array<string>> | null, 
/**
 * What the person said when they rejected it.
 */
note: string | null, cancel_reason: CancelReason | null, };

export type Prompt = { body: string, name: string, description: string, version: number, saved_at: string, author: string, restored_from: number | null, deleted_at: string | null, };

export type PromptHistory = { 
/**
 * Newest first.
 */
versions: Array<PromptSummary>, 
/**
 * From the version before to the one that was asked for.
 */
changes: Array<FileChange>, };

export type PromptSummary = { name: string, description: string, version: number, saved_at: string, author: string, restored_from: number | null, deleted_at: string | null, };

export type PushButton = { id: string, label: string, link: string, };

export type PushMessage = { 
/**
 * A message takes the place of an earlier one with the same tag.
 */
tag: string, title: string, body: string, 
/**
 * A fragment, to follow the app's address. No server or proxy sees one.
 */
link: string, buttons: Array<PushButton>, request_id: string | null, 
/**
 * What it was about no longer waits.
 */
is_settled: boolean, };

export type PushStatus = { 
/**
 * The `applicationServerKey`.
 */
key: string, endpoint: string | null, 
/**
 * Why the last push failed.
 */
problem: string | null, };

export type PushTrial = { 
/**
 * A device's name, or "ntfy".
 */
to: string, problem: string | null, };

export type Question = { text: string, header: string | null, multiple: boolean, options: Array<QuestionOption>, 
/**
 * No free text is accepted beside the options.
 */
options_only: boolean, 
/**
 * The answer is delivered as given, and stored masked.
 */
secret: boolean, 
/**
 * What the terminal showed, where the question could not be read from it.
 */
context: string | null, };

export type QuestionOption = { label: string, description: string | null, 
/**
 * What the agent's own menu calls it, such as `A` or `2`. An answer names the label.
 */
key: string | null, };

/**
 * Which calls a grant covers.
 */
export type Reach = "exact" | "prefix" | "tool";

/**
 * One finding of triage, in plain words.
 */
export type Reason = { 
/**
 * The id of the rule that found it.
 */
rule: string, risk: Risk, text: string, detail: string | null, 
/**
 * The part of the command that this is about.
 */
span: Span | null, };

export type RecordedAnswer = { question_id: string, decision: OwnerDecision, source: string, };

/**
 * Asks for a grant together with an approval.
 */
export type Remember = { reach: Reach, scope: Scope, 
/**
 * Without it, a session's grant lasts until the session ends, and a project's for 30 days.
 */
for_secs?: number, };

export type Report = { "about": "shortcut", "problem": string | null } | { "about": "talk_shortcut", "problem": string | null } | { "about": "notifications", "problem": string | null };

export type Request = { 
/**
 * The agent's id for the tool call, where it could be matched.
 */
call_id: string | null, response: Response | null, 
/**
 * When the agent got the response.
 */
delivered_at: string | null, 
/**
 * What an approved action returned. Of anything that failed, it is `{"error": {"code", "message"}}`.
 */
result: JsonValue | null, id: string, kind: Kind, state: State, subject_kind: SubjectKind, 
/**
 * Computed by Sayso from the input. For a command it is the command, shortened around its riskiest part.
 */
summary: string, 
/**
 * The summary leaves something out, so the request must not be allowed from it alone.
 */
summary_is_cut: boolean, 
/**
 * Where in the summary, in code points, the riskiest part of a command starts. A narrow row shows it from there.
 */
summary_focus: number, question_count: number, risk: Risk | null, 
/**
 * The judge is still thinking, so it may yet be settled without anyone: it does not notify or count.
 */
judging: boolean, 
/**
 * Equal for the same call in the same folder of a project. With `cwd`, it makes one row of several requests.
 */
signature: string | null, created_at: string, expires_at: string | null, agent: string | null, 
/**
 * Who asks, for people: the agent's name, an MCP host's, or "A script".
 */
asker: string, 
/**
 * The agent's own id for the session.
 */
session_id: string | null, session_key: string | null, session_title: string | null, 
/**
 * The type of the subagent that asks, if one does.
 */
subagent: string | null, project: string | null, cwd: string | null, branch: string | null, 
/**
 * Made by "Send a sample request". Allowing it runs nothing.
 */
sample: boolean, action: string | null, 
/**
 * The surface that proposed an approval or asked a question.
 */
surface: Surface | null, cancel_reason: CancelReason | null, decided_at: string | null, decided_by: Actor | null, 
/**
 * Set if it belongs to a linked inbox.
 */
machine?: Machine, subject: Subject, tool: string | null, 
/**
 * The tool's input or the action's arguments, as received.
 */
input: JsonValue, 
/**
 * What the requester says about it. Sayso has not checked this.
 */
requester_words: string | null, requester: Caller | null, subagent_id: string | null, 
/**
 * The agent asks to run this outside its own sandbox.
 */
leaves_sandbox: boolean, 
/**
 * The project's main checkout.
 */
repository: string | null, 
/**
 * How often the person has allowed this very call in this project, if that is often enough to suggest a grant.
 */
allowed_before: number | null, reasons: Array<Reason>, preview: Preview | null, 
/**
 * The responses that this request accepts, the primary one first.
 */
choices: Array<Choice>, 
/**
 * The ways in which an approval can also mean "don't ask again".
 */
grant_offers: Array<GrantOffer>, 
/**
 * Why a permission request has no grant offers.
 */
no_grant_because: string | null, 
/**
 * Where the agent's adapter takes the answer, if no hook waits for it.
 */
reply_to: JsonValue | null, 
/**
 * While this is open, a request of the same session with the same key joins it.
 */
repeat_key: string | null, brief?: Brief, };

export type RequestDetail = { history: Array<HistoryEntry>, 
/**
 * The agent's id for the tool call, where it could be matched.
 */
call_id: string | null, response: Response | null, 
/**
 * When the agent got the response.
 */
delivered_at: string | null, 
/**
 * What an approved action returned. Of anything that failed, it is `{"error": {"code", "message"}}`.
 */
result: JsonValue | null, id: string, kind: Kind, state: State, subject_kind: SubjectKind, 
/**
 * Computed by Sayso from the input. For a command it is the command, shortened around its riskiest part.
 */
summary: string, 
/**
 * The summary leaves something out, so the request must not be allowed from it alone.
 */
summary_is_cut: boolean, 
/**
 * Where in the summary, in code points, the riskiest part of a command starts. A narrow row shows it from there.
 */
summary_focus: number, question_count: number, risk: Risk | null, 
/**
 * The judge is still thinking, so it may yet be settled without anyone: it does not notify or count.
 */
judging: boolean, 
/**
 * Equal for the same call in the same folder of a project. With `cwd`, it makes one row of several requests.
 */
signature: string | null, created_at: string, expires_at: string | null, agent: string | null, 
/**
 * Who asks, for people: the agent's name, an MCP host's, or "A script".
 */
asker: string, 
/**
 * The agent's own id for the session.
 */
session_id: string | null, session_key: string | null, session_title: string | null, 
/**
 * The type of the subagent that asks, if one does.
 */
subagent: string | null, project: string | null, cwd: string | null, branch: string | null, 
/**
 * Made by "Send a sample request". Allowing it runs nothing.
 */
sample: boolean, action: string | null, 
/**
 * The surface that proposed an approval or asked a question.
 */
surface: Surface | null, cancel_reason: CancelReason | null, decided_at: string | null, decided_by: Actor | null, 
/**
 * Set if it belongs to a linked inbox.
 */
machine?: Machine, subject: Subject, tool: string | null, 
/**
 * The tool's input or the action's arguments, as received.
 */
input: JsonValue, 
/**
 * What the requester says about it. Sayso has not checked this.
 */
requester_words: string | null, requester: Caller | null, subagent_id: string | null, 
/**
 * The agent asks to run this outside its own sandbox.
 */
leaves_sandbox: boolean, 
/**
 * The project's main checkout.
 */
repository: string | null, 
/**
 * How often the person has allowed this very call in this project, if that is often enough to suggest a grant.
 */
allowed_before: number | null, reasons: Array<Reason>, preview: Preview | null, 
/**
 * The responses that this request accepts, the primary one first.
 */
choices: Array<Choice>, 
/**
 * The ways in which an approval can also mean "don't ask again".
 */
grant_offers: Array<GrantOffer>, 
/**
 * Why a permission request has no grant offers.
 */
no_grant_because: string | null, 
/**
 * Where the agent's adapter takes the answer, if no hook waits for it.
 */
reply_to: JsonValue | null, 
/**
 * While this is open, a request of the same session with the same key joins it.
 */
repeat_key: string | null, brief?: Brief, };

/**
 * The part of a request that a list shows. It stays small however large the request is.
 */
export type RequestRow = { id: string, kind: Kind, state: State, subject_kind: SubjectKind, 
/**
 * Computed by Sayso from the input. For a command it is the command, shortened around its riskiest part.
 */
summary: string, 
/**
 * The summary leaves something out, so the request must not be allowed from it alone.
 */
summary_is_cut: boolean, 
/**
 * Where in the summary, in code points, the riskiest part of a command starts. A narrow row shows it from there.
 */
summary_focus: number, question_count: number, risk: Risk | null, 
/**
 * The judge is still thinking, so it may yet be settled without anyone: it does not notify or count.
 */
judging: boolean, 
/**
 * Equal for the same call in the same folder of a project. With `cwd`, it makes one row of several requests.
 */
signature: string | null, created_at: string, expires_at: string | null, agent: string | null, 
/**
 * Who asks, for people: the agent's name, an MCP host's, or "A script".
 */
asker: string, 
/**
 * The agent's own id for the session.
 */
session_id: string | null, session_key: string | null, session_title: string | null, 
/**
 * The type of the subagent that asks, if one does.
 */
subagent: string | null, project: string | null, cwd: string | null, branch: string | null, 
/**
 * Made by "Send a sample request". Allowing it runs nothing.
 */
sample: boolean, action: string | null, 
/**
 * The surface that proposed an approval or asked a question.
 */
surface: Surface | null, cancel_reason: CancelReason | null, decided_at: string | null, decided_by: Actor | null, 
/**
 * Set if it belongs to a linked inbox.
 */
machine?: Machine, };

export type Response = { "type": "approve", variant?: string, 
/**
 * Runs this in place of the command that was asked for.
 */
edited_command?: string, remember?: Remember, } | { "type": "reject", variant?: string, note?: string, } | { "type": "request_changes", text: string, } | { "type": "answer", answers: Array<Array<string>>, } | { "type": "hand_back" };

export type ResponseKind = "approve" | "reject" | "request_changes" | "answer" | "hand_back";

/**
 * How starting a session's agent again went. The fields are as in [`Jump`].
 */
export type Resumption = { started: boolean, place: string | null, reason: string | null, folder: string | null, resume_command: string | null, };

export type Risk = "low" | "medium" | "high";

export type RoomClose = { 
/**
 * `agreement`, `no_agreement` or `partial`. Null if the close is only text.
 */
outcome: string | null, summary: string, 
/**
 * Each term with its value.
 */
terms: Array<[string, string]>, 
/**
 * Each item with its reason.
 */
unresolved: Array<[string, string]>, 
/**
 * Each step with `host`, `guest`, `both` or nothing.
 */
next_steps: Array<[string, string]>, };

export type RoomCreated = { ok: boolean, role: RoomRole, room_id: string, invite_url: string, public_message: string, opening_id?: number, warning?: string, };

export type RoomDetail = { goal: string, relay: string, invite_url: string | null, session_key: string | null, mandates: Array<Mandate>, rows: Array<RoomRow>, question: RoomQuestion | null, answers: Array<OwnerAnswer>, ours: RoomClose | null, theirs: RoomClose | null, differences: Array<string>, problem: string | null, key: string, room_id: string, role: RoomRole, topic: string, status: RoomStatus, 
/**
 * Null while either side may write, and once it has ended.
 */
turn: RoomRole | null, 
/**
 * A question to the owner is unanswered.
 */
asks_owner: boolean, 
/**
 * That of this side's close.
 */
outcome: string | null, started_at: string, last_seen_at: string, };

export type RoomEvents = { 
/**
 * Each has `id`, `from`, `kind` and `ts`.
 */
events: Array<JsonValue>, closed: boolean, cursor: number, };

export type RoomFinding = { code: string, severity: Severity, message: string, path?: string, };

export type RoomFindings = { findings: Array<RoomFinding>, };

export type RoomJoined = { ok: boolean, role: RoomRole, room_id: string, relay: string, topic: string, goal: string, warning?: string, };

export type RoomQuestion = { question_id: string, text: string, 
/**
 * Null once its time has run out.
 */
request_id: string | null, };

export type RoomResumed = { ok: boolean, 
/**
 * As in ClawRoom's state file, with `mandates`, `status` and `owner_words` besides.
 */
state: JsonValue, fingerprint: string, redacted: boolean, note: string, };

export type RoomRole = "host" | "guest";

/**
 * One entry of a room, as ClawRoom spells it.
 */
export type RoomRow = { 
/**
 * From 0 in each room.
 */
id: number, from: RoomRole, text: string, 
/**
 * Milliseconds since 1970.
 */
ts: number, 
/**
 * `message` or `close`. Other relays have more.
 */
kind: string, };

export type RoomStatus = "open" | "closed" | "expired";

export type RoomSummary = { key: string, room_id: string, role: RoomRole, topic: string, status: RoomStatus, 
/**
 * Null while either side may write, and once it has ended.
 */
turn: RoomRole | null, 
/**
 * A question to the owner is unanswered.
 */
asks_owner: boolean, 
/**
 * That of this side's close.
 */
outcome: string | null, started_at: string, last_seen_at: string, };

export type RoomWritten = { ok: boolean, id: number, attempts: number, };

export type Route = "request" | "terminal" | "hook" | "agent";

/**
 * Where a grant holds.
 */
export type Scope = "session" | "project";

export type SecretStore = "keyring" | "file";

/**
 * One running conversation of one agent.
 */
export type Session = { 
/**
 * Unique across agents. Actions take this, or `session_id`, or a unique prefix of that.
 */
key: string, 
/**
 * The agent's own id.
 */
session_id: string, agent: string, agent_name: string, 
/**
 * The first prompt, until someone gives it a title.
 */
title: string | null, status: SessionStatus, cwd: string | null, project: string | null, branch: string | null, 
/**
 * The agent's permission mode, in the agent's own spelling.
 */
mode: string | null, 
/**
 * Nobody sits at a terminal, as under `claude -p`.
 */
unattended: boolean, sample: boolean, 
/**
 * The agent's last words, once it has finished a turn.
 */
last_message: string | null, 
/**
 * Set while the session is under "Your turn".
 */
turn_ended_at: string | null, started_at: string, last_seen_at: string, transcript_path: string | null, process: ProcessId | null, 
/**
 * The allowlisted part of the agent's environment, which locates its terminal.
 */
environment: { [key in string]: string }, 
/**
 * Set if it belongs to a linked inbox.
 */
machine?: Machine, };

export type SessionStatus = "working" | "waiting" | "idle" | "ended";

/**
 * Every setting, under the key that `sayso config` uses.
 */
export type Settings = { "appearance.theme": Theme, "appearance.language": Language, "notifications.permission": boolean, "notifications.user_action": boolean, "notifications.approval": boolean, "notifications.finished": boolean, "notifications.notice": boolean, 
/**
 * Allow or Deny on a notification also opens the session.
 */
"notifications.open_after_answer": boolean, 
/**
 * No banners at all. The inbox and its count go on.
 */
"notifications.paused": boolean, "notifications.snoozed_until": string | null, "notifications.quiet_hours": string | null, 
/**
 * By the names that the inbox shows.
 */
"notifications.muted_projects": Array<string>, 
/**
 * What still blocks an agent after this long notifies once more. 0 is never.
 */
"notifications.remind_after_secs": number, "triage.profile": Profile, 
/**
 * Nothing is approved automatically: not by a rule, a grant, a repeat or the judge.
 */
"triage.paused": boolean, "judge.provider": JudgeProvider, 
/**
 * The endpoint's base URL. Empty is the provider's own.
 */
"judge.url": string, "judge.model": string, "judge.timeout_secs": number, "secrets.store": SecretStore, 
/**
 * How long a hook that hides the terminal's prompt waits before it hands the request back.
 */
"hook.hand_back_secs": number, "history.days": number, 
/**
 * Off means that "don't ask again" is not offered, and that standing grants approve nothing.
 */
"grants.enabled": boolean, 
/**
 * The ids of the agents whose requests stay in their terminals.
 */
"agents.disabled": Array<string>, 
/**
 * Opens the oldest waiting request, from any program.
 */
"shortcut.oldest": string | null, 
/**
 * The address of a list of releases. Empty is off.
 */
"updates.feed": string, 
/**
 * Where the phone app is served. Nothing is served or pushed without it.
 */
"phone.listen": string | null, 
/**
 * The address under which a phone reaches that.
 */
"phone.url": string | null, 
/**
 * A PEM file with the chain of certificates.
 */
"phone.certificate": string | null, 
/**
 * A PEM file, unless the certificate's own holds the key too.
 */
"phone.private_key": string | null, 
/**
 * A request is pushed once it has waited this long.
 */
"phone.push_after_secs": number, "phone.ntfy_url": string | null, 
/**
 * ntfy is told what a request is about, and its Allow answers.
 */
"phone.ntfy_details": boolean, 
/**
 * Nothing of linking touches the network without it.
 */
"link.enabled": boolean, "link.relay": string, 
/**
 * What machines and friends call this inbox. Empty is the computer's name.
 */
"link.name": string, 
/**
 * For UDP. With 0, one is picked and kept.
 */
"link.port": number, 
/**
 * People on the same network can find this inbox by its name.
 */
"link.visible": boolean, 
/**
 * Where rooms are made, unless a call names another. Empty is nowhere.
 */
"rooms.relay": string, 
/**
 * A line for a shell, run when a room has news and its session cannot be woken.
 */
"rooms.wake_command": string, 
/**
 * Questions in the state files of ClawRoom's own command come to the inbox.
 */
"rooms.clawroom": boolean, 
/**
 * Without it, where that command keeps them.
 */
"rooms.clawroom_folder": string | null, 
/**
 * A Whisper model's name on Hugging Face, or the full path of its folder.
 */
"voice.model": string, 
/**
 * After this long without a word, the conversation ends, and so does the model's process.
 */
"voice.idle_secs": number, 
/**
 * The microphone is open while it is held, in any program.
 */
"shortcut.talk": string | null, "first_run.done": boolean, };

export type SettingsView = { values: Settings, 
/**
 * The keys that an administrator has fixed or capped.
 */
managed: Array<string>, 
/**
 * Why an administrator's file cannot be read. While it cannot, every write that can ask does.
 */
managed_problem: string | null, 
/**
 * The folder that the window shows as `~`.
 */
home: string | null, };

export type Severity = "error" | "warning";

/**
 * What a friend may do in a shared session. Each level includes those before it.
 */
export type ShareLevel = "view" | "message" | "answer";

export type SharedSession = { session_key: string, label: string, friend_id: string, friend_name: string, level: ShareLevel, expires_at: string, };

export type Shell = "posix" | "powershell" | "cmd";

export type Skill = { name: string, description: string, source: string, subfolder: string | null, revision: string | null, 
/**
 * The commit that was installed, for a skill from git.
 */
commit: string | null, 
/**
 * Goes up when an install changes the files.
 */
version: number, installed_at: string, };

export type SkillContents = { 
/**
 * Its `SKILL.md`, without the header.
 */
instructions: string, files: Array<SkillFile>, };

export type SkillFile = { path: string, bytes: number, executable: boolean, };

/**
 * A range of Unicode code points, with the end left out.
 */
export type Span = { start: number, end: number, };

export type SpeechModel = { 
/**
 * Its name on Hugging Face, unless it is a folder of the person's own.
 */
name: string | null, is_ready: boolean, megabytes: number | null, download: DownloadProgress | null, 
/**
 * Why it cannot be used, or why its download failed.
 */
problem: string | null, };

export type State = "open" | "approved" | "executed" | "failed" | "rejected" | "canceled";

/**
 * How a message or a stop reached a session.
 */
export type Steered = { route: Route, 
/**
 * What the person should expect from this route.
 */
note: string, 
/**
 * The agent does not take the message as its user's own words, or does not stop at once.
 */
weak: boolean, };

export type Subject = { "type": "command", command: string, shell: Shell, } | { "type": "edit", path: string, } | { "type": "read", path: string, } | { "type": "web", target: string, } | { "type": "mcp", server: string, tool: string, } | { "type": "tool", name: string, } | { "type": "questions", questions: Array<Question>, } | { "type": "plan", markdown: string, } | { "type": "action", title: string, why_it_asks: string, };

export type SubjectKind = "command" | "edit" | "read" | "web" | "mcp" | "tool" | "questions" | "plan" | "action";

export type Support = "yes" | "limited" | "no";

/**
 * Where a call comes from. The transport names it; a caller never does.
 */
export type Surface = "app" | "cli" | "session_agent" | "mcp" | "voice" | "remote";

export type Theme = "system" | "light" | "dark";

export type Titled = { session_id: string, title: string, };

export type ToDevice = { "type": "welcome", inbox_id: string, device_id: string, device_name: string, 
/**
 * Milliseconds since 1970.
 */
now: number, 
/**
 * Given once, in reply to `pair`.
 */
credential: string | null, } | { "type": "goodbye", error: ApiError, } | { "type": "outcome", id: number, outcome: Outcome, } | { "type": "error", id: number, error: ApiError, } | { "type": "changes", changes: Array<Change>, } | { "type": "pong", now: number, };

export type Topic = "requests" | "sessions" | "notices" | "history" | "grants" | "settings" | "policies" | "agents" | "prompts" | "devices" | "links" | "rooms" | "voice" | "all";

export type TranscriptEntry = { 
/**
 * Stable from one read to the next.
 */
id: string, at: string | null, } & ({ "type": "user", text: string, } | { "type": "agent", text: string, } | { "type": "tool_call", call_id: string, subject_kind: SubjectKind, summary: string, } | { "type": "tool_result", call_id: string, text: string, is_error: boolean, });

export type TranscriptPage = { 
/**
 * Oldest first.
 */
entries: Array<TranscriptEntry>, 
/**
 * Pass this as `before` for the page of earlier entries. Null at the start of the conversation.
 */
earlier: number | null, };

export type UpdateCheck = { current: string, newer: string | null, };

export type VoicePhase = "idle" | "listening" | "thinking" | "speaking";

export type VoiceStatus = { model: SpeechModel, phase: VoicePhase, heard: string | null, understood: string | null, said: string | null, 
/**
 * The request that was read out last, while answers are for it.
 */
request_id: string | null, 
/**
 * The person's last answer must be given in the window.
 */
needs_screen: boolean, problem: string | null, };

/**
 * As the browser's `PushSubscription` gives it.
 */
export type WebPushSubscription = { endpoint: string, p256dh: string, auth: string, };

export interface Actions {
  "session.title.set": { input: { 
/**
 * A session's agent may leave it out, for its own.
 */
session_id?: string, title: string, }; output: Titled };
  "session.turn.dismiss": { input: { session_id: string, }; output: null };
  "session.list": { input: { limit?: number, }; output: Array<Session> };
  "session.get": { input: { session_id: string, }; output: Session };
  "session.transcript": { input: { session_id: string, 
/**
 * The `earlier` of the page read before.
 */
before?: number, limit?: number, }; output: TranscriptPage };
  "session.logs": { input: { session_id: string, }; output: Logs };
  "session.stop": { input: { 
/**
 * A session's agent may leave it out, for its own.
 */
session_id?: string, }; output: Steered };
  "session.message.send": { input: { 
/**
 * A session's agent may leave it out, for its own.
 */
session_id?: string, text: string, }; output: Steered };
  "request.answer": { input: { id: string, response: Response, 
/**
 * One of several answered together, which never allows high risk.
 */
in_batch?: boolean, }; output: Request };
  "inbox.get": { input: Record<symbol, never>; output: InboxView };
  "request.list": { input: { 
/**
 * A state, or "all". The default is "open".
 */
state?: string, kind?: Kind, session_id?: string, 
/**
 * Keeps the newest.
 */
limit?: number, }; output: Array<Request> };
  "request.get": { input: { 
/**
 * The request's id, or a unique prefix of it.
 */
id: string, }; output: RequestDetail };
  "approval.get": { input: { 
/**
 * The request's id, or a unique prefix of it.
 */
id: string, }; output: Progress };
  "approval.wait": { input: { id: string, 
/**
 * Returns with the state still `open` after this long. Without it, waits for as long as it takes.
 */
timeout_secs?: number, }; output: Progress };
  "approval.cancel": { input: { 
/**
 * The request's id, or a unique prefix of it.
 */
id: string, }; output: Progress };
  "approval.renew": { input: { 
/**
 * The request's id, or a unique prefix of it.
 */
id: string, }; output: Request };
  "user.ask": { input: { question: string, 
/**
 * Answers to choose from. The person can always write their own.
 */
options?: Array<string>, 
/**
 * Whether several options may be chosen.
 */
multiple?: boolean, 
/**
 * The question expires after this long.
 */
timeout_secs?: number, 
/**
 * A UUID for the request. Asking again with the same one takes up the wait after a restart.
 */
id?: string, }; output: Progress };
  "user.notify": { input: { 
/**
 * One line.
 */
title: string, body?: string, }; output: null };
  "notice.dismiss": { input: { 
/**
 * Without it, all are cleared.
 */
id?: string, }; output: null };
  "notice.list": { input: Record<symbol, never>; output: Array<Notice> };
  "history.export": { input: { format: ExportFormat, 
/**
 * As in `history.list`.
 */
query?: string, event?: Event, automatic?: boolean, }; output: HistoryFile };
  "history.list": { input: { 
/**
 * Words that must all occur in the request, its project, branch or session title, or the note.
 */
query?: string, event?: Event, 
/**
 * True keeps what a rule, a grant or the judge settled. False keeps the rest.
 */
automatic?: boolean, 
/**
 * The `seq` of the last item of the page read before.
 */
before?: number, limit?: number, 
/**
 * Gives each summary in full, however long.
 */
whole?: boolean, }; output: Array<HistoryItem> };
  "history.stats": { input: { 
/**
 * How many days, today included.
 */
days: number, }; output: Array<DayStats> };
  "grant.revoke": { input: { id: string, }; output: null };
  "grant.forecast": { input: { 
/**
 * The request that the grant would be made from.
 */
id: string, remember: Remember, }; output: GrantForecast };
  "rule.always_ask": { input: { id: string, }; output: null };
  "grant.list": { input: Record<symbol, never>; output: Array<Grant> };
  "policy.set": { input: { 
/**
 * An id or an alias.
 */
action: string, surface: Surface, 
/**
 * Null resets it to the default.
 */
policy: Policy | null, }; output: PoliciesChanged };
  "policy.update": { input: { changes: Array<PolicyEdit>, }; output: PoliciesChanged };
  "policy.import": { input: { text: string, }; output: PoliciesChanged };
  "policy.export": { input: Record<symbol, never>; output: PolicyText };
  "settings.set": { input: { key: string, value: JsonValue, }; output: SettingsView };
  "settings.get": { input: Record<symbol, never>; output: SettingsView };
  "triage.profile": { input: Record<symbol, never>; output: Profile };
  "action.list": { input: Record<symbol, never>; output: Array<ActionInfo> };
  "action.preview": { input: { action: string, args: JsonValue, }; output: Preview };
  "action.check": { input: { action: string, }; output: null };
  "caller.get": { input: Record<symbol, never>; output: Caller };
  "agent.connect": { input: { agent: string, 
/**
 * When connecting: also registers Sayso's MCP server.
 */
mcp?: boolean, 
/**
 * The fingerprint of the preview that was shown. Nothing is written if the files have changed since.
 */
fingerprint?: string, }; output: AgentInfo };
  "agent.disconnect": { input: { agent: string, 
/**
 * When connecting: also registers Sayso's MCP server.
 */
mcp?: boolean, 
/**
 * The fingerprint of the preview that was shown. Nothing is written if the files have changed since.
 */
fingerprint?: string, }; output: AgentInfo };
  "agent.list": { input: Record<symbol, never>; output: Array<AgentInfo> };
  "agent.check": { input: { agent: string, }; output: Array<Check> };
  "prompt.list": { input: { 
/**
 * Only prompts with this in their name, description or text.
 */
search?: string, 
/**
 * Include deleted prompts, which can be restored.
 */
deleted?: boolean, }; output: Array<PromptSummary> };
  "prompt.get": { input: { name: string, 
/**
 * The latest, if left out.
 */
version?: number, }; output: Prompt };
  "prompt.history": { input: { name: string, 
/**
 * The latest, if left out.
 */
version?: number, }; output: PromptHistory };
  "prompt.create": { input: { name: string, body: string, 
/**
 * One line on what the prompt is for.
 */
description?: string, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "prompt.update": { input: { name: string, 
/**
 * The whole new text.
 */
body?: string, description?: string, new_name?: string, 
/**
 * The version that was edited. The call fails if there is a later one.
 */
base_version?: number, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "prompt.delete": { input: { name: string, 
/**
 * Erase a prompt that is already deleted, with all its versions.
 */
forever?: boolean, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "prompt.restore": { input: { name: string, 
/**
 * Leave it out to bring back a deleted prompt as it was.
 */
version?: number, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "skill.install": { input: { 
/**
 * The full path of a folder with a SKILL.md, a git URL, or `sayso:rooms`.
 */
source: string, 
/**
 * The skill's folder within the source, if that holds several.
 */
subfolder?: string, 
/**
 * A branch, a tag or a full commit id.
 */
revision?: string, 
/**
 * The name in its SKILL.md, if left out.
 */
name?: string, 
/**
 * claude_skills, if left out.
 */
to?: AgentFolder, 
/**
 * The full path of a project. Without it, the skill is for all of the user's projects.
 */
project?: string, 
/**
 * Write to no agent's folder.
 */
library_only?: boolean, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "skill.remove": { input: { name: string, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "skill.list": { input: Record<symbol, never>; output: Array<Skill> };
  "skill.get": { input: { name: string, }; output: SkillContents };
  "asset.list": { input: { 
/**
 * The full path of the one project to look in. Otherwise an agent gets its own, and a person all recent ones.
 */
project?: string, }; output: AssetList };
  "asset.get": { input: { 
/**
 * The file's full path, as asset.list shows it.
 */
path: string, }; output: AssetFile };
  "asset.export": { input: { 
/**
 * A prompt or a skill in the library.
 */
name: string, 
/**
 * Needed only if a prompt and a skill have the same name.
 */
kind?: EntryKind, 
/**
 * claude_commands for a prompt and claude_skills for a skill, if left out.
 */
to?: AgentFolder, 
/**
 * The full path of a project. Without it, the copy is for all of the user's projects.
 */
project?: string, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "asset.update": { input: { 
/**
 * The file's full path, as asset.list shows it.
 */
path: string, 
/**
 * The whole new text.
 */
content: string, 
/**
 * From a preview. The call fails if the preview would now differ.
 */
fingerprint?: string, }; output: LibraryResult };
  "judge.status": { input: Record<symbol, never>; output: JudgeStatus };
  "judge.key.set": { input: { key: string, }; output: JudgeStatus };
  "judge.key.clear": { input: Record<symbol, never>; output: JudgeStatus };
  "judge.test": { input: Record<symbol, never>; output: JudgeTrial };
  "session.jump": { input: { session_id: string, }; output: Jump };
  "session.resume": { input: { session_id: string, }; output: Resumption };
  "device.pair": { input: Record<symbol, never>; output: Invitation };
  "device.list": { input: Record<symbol, never>; output: Array<Device> };
  "device.revoke": { input: { 
/**
 * The device's id, or a unique prefix of it.
 */
id: string, }; output: null };
  "device.leave": { input: Record<symbol, never>; output: null };
  "push.status": { input: Record<symbol, never>; output: PushStatus };
  "push.subscribe": { input: { 
/**
 * Null ends it.
 */
subscription: WebPushSubscription | null, }; output: null };
  "push.test": { input: Record<symbol, never>; output: Array<PushTrial> };
  "push.answer": { input: { request_id: string, token: string, }; output: Request };
  "ntfy.token.set": { input: { 
/**
 * Null removes it.
 */
token: string | null, }; output: null };
  "phone.status": { input: Record<symbol, never>; output: PhoneStatus };
  "history.away": { input: { 
/**
 * A time in RFC 3339.
 */
since: string, }; output: Away };
  "link.status": { input: Record<symbol, never>; output: LinkStatus };
  "link.invite": { input: Record<symbol, never>; output: LinkInvitation };
  "machine.link": { input: { code: string, }; output: LinkedMachine };
  "machine.list": { input: Record<symbol, never>; output: Array<LinkedMachine> };
  "machine.unlink": { input: { 
/**
 * Its name, its id, or a unique prefix of the id.
 */
id: string, }; output: null };
  "friend.list": { input: Record<symbol, never>; output: Array<Friend> };
  "friend.code": { input: Record<symbol, never>; output: FriendCode };
  "friend.lookup": { input: { code: string, }; output: FriendCode };
  "friend.nearby": { input: Record<symbol, never>; output: Array<FriendCode> };
  "friend.add": { input: { code: string, }; output: Friend };
  "friend.accept": { input: { 
/**
 * Its name, its id, or a unique prefix of the id.
 */
id: string, }; output: Friend };
  "friend.remove": { input: { 
/**
 * Its name, its id, or a unique prefix of the id.
 */
id: string, }; output: null };
  "friend.block": { input: { 
/**
 * Its name, its id, or a unique prefix of the id.
 */
id: string, }; output: null };
  "session.share": { input: { 
/**
 * A session's agent may leave it out, for its own.
 */
session_id?: string, 
/**
 * A friend's name, id, or a unique prefix of the id.
 */
friend: string, level: ShareLevel, 
/**
 * Eight hours unless given, and at most 30 days. It also ends with the session.
 */
for_secs?: number, }; output: SharedSession };
  "session.unshare": { input: { session_id: string, friend: string, }; output: null };
  "share.list": { input: Record<symbol, never>; output: Array<SharedSession> };
  "room.create": { input: { 
/**
 * The other side sees it.
 */
topic: string, 
/**
 * The other side sees it.
 */
goal?: string, 
/**
 * The first message.
 */
opening?: string, mandates?: Array<Mandate>, 
/**
 * The one in the settings, if left out.
 */
relay?: string, 
/**
 * Sends a figure of a mandate on purpose.
 */
allow_private_figure?: boolean, }; output: RoomCreated };
  "room.join": { input: { 
/**
 * Its address, or a message that holds that. Never fetch it yourself.
 */
invite: string, mandates?: Array<Mandate>, 
/**
 * In place of the invite's own.
 */
relay?: string, }; output: RoomJoined };
  "room.post": { input: { room_id: string, role: RoomRole, text: string, 
/**
 * Tells apart two posts of the same text.
 */
logical_post_id?: string, 
/**
 * It only says that you are waiting for your owner.
 */
allow_pending_owner_ask?: boolean, 
/**
 * Sends a figure of a mandate on purpose.
 */
allow_private_figure?: boolean, }; output: RoomWritten };
  "room.close": { input: { room_id: string, role: RoomRole, 
/**
 * An object with outcome, owner_summary, agreed_terms, peer_commitments, owner_constraints, owner_approvals,
 * unresolved_items and next_steps.
 */
draft: JsonValue, 
/**
 * Sends a figure of a mandate on purpose.
 */
allow_private_figure?: boolean, }; output: RoomWritten };
  "room.lint": { input: { room_id: string, role: RoomRole, text?: string, draft?: JsonValue, }; output: RoomFindings };
  "room.poll": { input: { room_id: string, role: RoomRole, 
/**
 * A row's id, or -1 for all. Your cursor unless given.
 */
after?: number, 
/**
 * Seconds to wait for a row, up to 25.
 */
wait?: number, 
/**
 * Leaves your cursor where it is.
 */
no_state?: boolean, }; output: Array<RoomRow> };
  "room.watch": { input: { room_id: string, role: RoomRole, 
/**
 * A row's id, or -1 for all. Your cursor unless given.
 */
after?: number, 
/**
 * Seconds to wait for a row, up to 25.
 */
wait?: number, 
/**
 * Leaves your cursor where it is.
 */
no_state?: boolean, }; output: RoomEvents };
  "room.resume": { input: { room_id: string, role: RoomRole, }; output: RoomResumed };
  "room.list": { input: Record<symbol, never>; output: Array<RoomSummary> };
  "room.get": { input: { room_id: string, role: RoomRole, }; output: RoomDetail };
  "room.ask_owner": { input: { room_id: string, role: RoomRole, 
/**
 * Of your choice, and never used before in this room.
 */
question_id: string, 
/**
 * In plain words, such that Approve and Reject both make sense.
 */
question_text: string, background?: string, 
/**
 * Two or three.
 */
options?: Array<OwnerOption>, recommendation?: string, 
/**
 * The labels of the mandates that an approval lifts.
 */
mandates?: Array<string>, 
/**
 * Half an hour unless given.
 */
timeout_seconds?: number, 
/**
 * Kept with the question.
 */
context?: JsonValue, }; output: OwnerAsked };
  "room.owner_reply": { input: { room_id: string, role: RoomRole, question_id: string, decision: OwnerDecision, 
/**
 * A draft must repeat it, so the other side sees it.
 */
evidence?: string, source?: string, }; output: OwnerReplied };
  "room.readiness": { input: { 
/**
 * The one in the settings, if left out.
 */
relay?: string, }; output: JsonValue };
  "room.probe_limits": { input: { 
/**
 * The one in the settings, if left out.
 */
relay?: string, }; output: JsonValue };
  "room.key.set": { input: { 
/**
 * Without it, the key is removed.
 */
key?: string, 
/**
 * The one in the settings, if left out.
 */
relay?: string, }; output: null };
  "room.key.status": { input: Record<symbol, never>; output: boolean };
  "room.key.lend": { input: { 
/**
 * Without it, the key is removed.
 */
key?: string, 
/**
 * The one in the settings, if left out.
 */
relay?: string, }; output: null };
  "voice.status": { input: Record<symbol, never>; output: VoiceStatus };
  "voice.talk": { input: { 
/**
 * True opens the microphone. False closes it, and what was said is acted on.
 */
held: boolean, }; output: null };
  "voice.cancel": { input: Record<symbol, never>; output: null };
  "voice.model.download": { input: { 
/**
 * False pauses it.
 */
running: boolean, }; output: null };
  "desktop.status": { input: Record<symbol, never>; output: DesktopStatus };
  "desktop.report": { input: { report: Report, }; output: null };
  "notification.test": { input: Record<symbol, never>; output: null };
  "autostart.set": { input: { enabled: boolean, }; output: null };
  "cli.link": { input: Record<symbol, never>; output: CliLink };
  "update.check": { input: Record<symbol, never>; output: UpdateCheck };
  "update.review": { input: Record<symbol, never>; output: number | null };
  "agent.review": { input: Record<symbol, never>; output: null };
  "request.sample": { input: Record<symbol, never>; output: null };
  "data.backup": { input: { 
/**
 * The absolute path of a new file, or of a folder. The default is `backups` in the data folder.
 */
to?: string, }; output: BackedUp };
  "core.hand_over": { input: Record<symbol, never>; output: null };
}
