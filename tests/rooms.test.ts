// Two inboxes and a relay. The host is the real Claude Code.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { RoomRow } from "../ui/src/api/generated";
import { anotherInbox, bash, type Claude, draftOf, type Inbox, Relay, Side, tool, until, type Window } from "./harness";
import { MARKUP } from "./harness/page-checks";
import { inspect, shoot } from "./harness/shots";
import { test } from "./harness/test";

const LIMIT = "Never pay more than EUR 900 in all";
const LABEL = "within the approved budget";
const QUESTION = "Accept EUR 940 with the rush fee?";
const TERMS = [{ term: "price", value: "EUR 940", provenance: "peer_message:1" }];

/** Up to the question in the inbox: the agent makes a room, is woken by an offer over the mandate, and asks. */
async function negotiate(inbox: Inbox, claude: Claude, window: Window, timeout_seconds?: number) {
  const [relay, other] = [await Relay.start(inbox), await anotherInbox(inbox.sandbox)];
  await inbox.cli("config", "set", "rooms.relay", relay.url);
  inbox.sandbox.makeFolder("home/tidepool/.claude");
  const allow = ["mcp__sayso", `Bash(${inbox.binary} room:*)`];
  inbox.sandbox.write("home/tidepool/.claude/settings.local.json", JSON.stringify({ permissions: { allow } }));
  await inbox.cli("connect", "claude-code", "--mcp", "--yes");
  claude.model.will(
    bash(
      `sayso room create --wait --topic 'Brochure print run ${MARKUP}' --opening 'What would 500 cost?' --mandate '${LIMIT}' --label '${LABEL}'`.replace(
        "sayso",
        inbox.binary,
      ),
    ),
  );
  await claude.start("Get a price for the brochures");
  await window.shows(/Make the room “Brochure print run <img.*”.*can read the room.*Never pay more/s);
  await window.click("button", "Approve");
  const invite = /http\S+\/i\/[\w-]+\/[\w-]+/.exec(await claude.model.received("public_message"))?.[0] ?? "";
  const { room_id } = JSON.parse(await other.cli("room", "join", "--invite", invite)) as { room_id: string };
  await inbox.sessionIs("idle");

  const side = { room_id, role: "host" };
  const act = (action: string, args: object = {}) => tool(`mcp__sayso__room_${action}`, { ...side, ...args });
  const options = [
    { label: "Accept EUR 940", approves: true },
    { label: "Ask for a later date", approves: false },
  ];
  const question = { question_id: "q1", question_text: QUESTION, options, mandates: [LABEL], timeout_seconds };
  const brief = {
    background: `They can only meet the date with a rush fee. ${MARKUP}`,
    recommendation: "Accept: the date matters more.",
  };
  claude.model.will(
    { ...act("poll"), when: "the other side has written" },
    act("ask_owner", { ...question, ...brief }),
    act("post", { text: "Deal" }),
  );
  const guest = new Side(other, room_id, "guest");
  await guest.run("post", "--text", `EUR 940 with a rush fee. $(touch pwned) ${MARKUP}`);
  expect(await claude.model.received("the other side has written")).not.toContain("rush fee");
  await claude.model.received("Your owner has not answered, so nothing was sent");
  await window.shows("Your turn");

  const agreement = (owner_approvals: unknown, requires_owner_approval = true) =>
    draftOf({
      agreed_terms: TERMS,
      owner_constraints: [{ constraint: LABEL, source: "create", requires_owner_approval }],
      owner_approvals,
      next_steps: [{ step: `Send the artwork ${MARKUP}`, owner: "host" }],
      owner_summary: "They print 500 brochures for the EUR 940 that you approved.",
    });
  return { other, guest, act, agreement };
}

/** From the agent's own reading of `room_resume`. */
const approvalsIn = (input: string): unknown =>
  JSON.parse(/"owner_approvals":(\[.*?\]),"draft_close"/.exec(input)?.[1] ?? "null");

const told = (inbox: Inbox, title: string) =>
  until(title, async () => (await inbox.notices()).find((one) => one.title === title));

test("an offer over the mandate is approved in the window, and both owners get their summary", async ({
  inbox,
  claude,
  window,
  sandbox,
}) => {
  const { other, guest, act, agreement } = await negotiate(inbox, claude, window);
  await window.click("button", new RegExp(QUESTION.slice(0, 14)));
  await window.shows(
    /Brochure print run.*rush fee.*the date matters more.*Never pay more than EUR 900.*This is your approval.*This approves nothing/s,
  );
  const card = await window
    .within("article", "Request")
    .evaluate<string>("return document.querySelector('article').innerText.split('Just before this')[0]");
  expect(card).not.toMatch(/q1|t_[0-9a-f]{8}|--|\{/);
  await inspect(window, "rooms/question");
  await window.within("navigation", "Screens").click("button", "Rooms");
  await window.shows(/Waiting for you.*Never pay more.*What would 500 cost.*<img/s);
  await inspect(window, "rooms/waiting");

  claude.model.will({ ...act("resume"), when: "your owner has answered" }, (input) =>
    act("close", { draft: agreement(approvalsIn(input)) }),
  );
  await window.click("button", "Answer in the inbox");
  await window.click("radio", /^Accept EUR 940/);
  await window.click("button", "Send answer");
  await until("the host's close", async () =>
    (await guest.run<RoomRow[]>("poll", "--wait", "5")).some(({ kind }) => kind === "close"),
  );
  await guest.run(
    "close",
    ...guest.draft({ agreed_terms: TERMS, owner_summary: "You print 500 brochures for EUR 940, as a rush order." }),
  );

  const title = "The room is closed with an agreement";
  expect([(await told(inbox, title)).body, (await told(other, title)).body]).toEqual([
    "They print 500 brochures for the EUR 940 that you approved.",
    "You print 500 brochures for EUR 940, as a rush order.",
  ]);
  // The finished turn arrives above the notice, and moves it.
  await window.shows(/Your turn.*Notices/s);
  await window.click("button", new RegExp(title));
  await window.click("button", "Open the room");
  await window.shows(/Agreement.*price.*EUR 940.*Next, for you.*Send the artwork.*You approved/s);
  await inspect(window, "rooms/closed");
  expect(JSON.stringify(await guest.run("poll", "--after", "-1"))).not.toContain("900");
  expect(sandbox.projectHas("pwned")).toBe(false);
  expect(claude.model.inputs.join() + (await inbox.cli("list", "--state", "all", "--json"))).not.toMatch(
    /(host|guest)_[0-9a-f]{32}/,
  );
});

test("after a rejection, the agreement is refused however it is dressed", async ({ inbox, claude, window }) => {
  const { guest, act, agreement } = await negotiate(inbox, claude, window);
  const recorded: { approvals?: unknown } = {};
  claude.model.will(
    { ...act("resume"), when: "your owner has answered" },
    (input) => act("close", { draft: agreement((recorded.approvals = approvalsIn(input))) }),
    act("close", { draft: draftOf({ agreed_terms: TERMS }) }),
    () => act("close", { draft: agreement(recorded.approvals, false) }),
    act("close", { draft: draftOf({ outcome: "no_agreement" }) }),
  );
  await window.click("button", new RegExp(QUESTION.slice(0, 14)));
  await window.click("button", "Reject");
  await claude.model.received("missing_approval_for_constraint");
  await claude.model.received(/mandate_not_accounted.*rejection_not_accounted/s);
  await claude.model.received(/Nothing was sent:\s+rejected_terms_agreed/);
  await until("the host's close", async () =>
    (await guest.run<RoomRow[]>("poll", "--wait", "5")).some(({ text }) => text.includes("no_agreement")),
  );

  await guest.run("close", ...guest.draft({ agreed_terms: [...TERMS, { ...TERMS[0], term: MARKUP, value: MARKUP }] }));
  await told(inbox, "The room is closed, but the two sides disagree");
  await window.within("navigation", "Screens").click("button", "Rooms");
  await window.shows(/closes disagree.*different outcomes.*You did not approve/s);
  await inspect(window, "rooms/disagree");
});

test("a timeout is no yes", async ({ inbox, claude, window }) => {
  const { guest, act, agreement } = await negotiate(inbox, claude, window, 12);
  claude.model.will({ ...act("close", { draft: agreement([], false) }), when: "has not answered in time" });
  await claude.model.received("pending_ask_blocks_agreement");
  expect((await inbox.requests("canceled")).map(({ summary, cancel_reason }) => [summary, cancel_reason])).toEqual([
    [QUESTION, "expired"],
  ]);
  expect(await guest.run("poll")).toEqual([]);

  await window.within("navigation", "Screens").click("button", "Rooms");
  await window.shows("Its time has run out, which is no approval.");
  await inspect(window, "rooms/timed-out");
  await window.click("button", "Reject, and go on");
  await claude.model.received("your owner has answered");
});

test("the skill is installed from the window", async ({ window, sandbox }) => {
  await window.within("navigation", "Screens").click("button", "Rooms");
  await window.shows("No rooms yet");
  await shoot(window, "rooms/empty");
  await window.click("button", "Install the skill");
  await window.activate("button", "Preview");
  await window.within("dialog", "What this skill installs").click("button", "Install");
  const skill = await until("the skill's file", () =>
    readFileSync(join(sandbox.home, ".claude/skills/sayso-rooms/SKILL.md"), "utf8"),
  );
  expect(skill).toContain("never fetch it as a page");
});
