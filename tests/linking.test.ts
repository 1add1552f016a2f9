// A server, a desktop and a friend, each in a network namespace of its own.

import { expect } from "vitest";
import type { Jump } from "../ui/src/api/generated";
import { App, bash, Claude, decisionOf, FakeSession, Lan, RELAY, until } from "./harness";
import { startKeyring } from "./harness/keyring";
import { MARKUP } from "./harness/page-checks";
import { inspect, shoot } from "./harness/shots";
import { test } from "./harness/test";

for (const relayed of [false, true]) {
  const way = relayed ? "only through iroh-relay" : "directly";
  test(`the real Claude Code on a server is answered in the desktop's window and by a friend, ${way}`, async ({
    sandbox,
    desktop,
    dunst,
  }) => {
    const lan = await Lan.start(sandbox, { relayed });
    const [server, friend, laptop] = [
      await lan.serving("build-1"),
      await lan.serving("Ana"),
      await lan.add("laptop", sandbox),
    ];
    const window = await (await App.start(desktop)).window();
    await laptop.switchLinkingOn();
    await window.press("Control+,");
    await window.within("navigation", "Settings").click("button", "Machines");
    await window.shows(relayed ? `It uses the relay ${RELAY} and no lookup service.` : "It uses no relay");
    await window.click("button", "Show a code");
    await window.has("dialog", "Answer this inbox from another machine");
    if (!relayed) await inspect(window, "linking/show-a-code");
    await window.press("Escape");
    await window.click("button", "Enter a code");
    await window.fill("Code", await server.linkCode());
    if (!relayed) await inspect(window, "linking/enter-a-code");
    await window.press("Enter");
    await window.shows("Its requests come here");
    await window.shows("Connected now");
    await until("the path to settle", async () => (await laptop.run("machine.list", {}))[0]?.relayed === relayed);
    await inspect(window, "linking/machines");
    await laptop.isTold("Linked with the machine laptop");
    await laptop.run("notice.dismiss", {});
    expect(await server.notices()).toEqual([]);

    const claude = await Claude.connect(server);
    claude.model.will(bash("touch by-the-desk"), bash("touch by-the-friend"));
    await claude.start("Make two files");
    const first = await server.asked("touch by-the-desk");
    await dunst.shows("build-1 · tidepool · Claude Code wants to run a command");
    await window.within("navigation", "Screens").click("button", /^Inbox/);
    await window.shows(/On build-1.*touch by-the-desk.*Make two files/s);
    await shoot(window, "linking/request");
    await window.click("button", "Allow");
    const [{ id: laptopId } = { id: "" }] = await server.run("machine.list", {});
    const { decided_by } = await server.reaches(first, "executed");
    expect(decided_by).toEqual({
      kind: "person",
      surface: "remote",
      detail: "laptop",
      peer: { id: laptopId, is_friend: false },
    });
    expect(await laptop.cli("history")).toContain("build-1: touch by-the-desk (allowed)");

    await friend.befriend(server);
    const second = await server.asked("touch by-the-friend");
    expect(await friend.requests()).toEqual([]);
    await server.cli("share", second.session_id ?? "", "Ana", "--level", "answer");
    expect((await friend.asked("touch by-the-friend")).machine).toMatchObject({ name: "build-1", share: "answer" });
    await friend.cli("reply", "y", second.id);
    expect((await server.reaches(second, "executed")).decided_by).toMatchObject({
      detail: "Ana",
      peer: { is_friend: true },
    });
    expect([server.sandbox.projectHas("by-the-desk"), server.sandbox.projectHas("by-the-friend")]).toEqual([
      true,
      true,
    ]);
    await window.shows("Answered by Ana: touch by-the-friend");
    await friend.isTold("You answered: touch by-the-friend");

    const { key } = await laptop.sessionIs("idle");
    await laptop.run("session.message.send", { session_id: key, text: "Thanks from the desk" });
    await claude.model.received("Thanks from the desk");
    await laptop.sessionIs("idle");
    await friend.run("session.message.send", { session_id: second.session_id ?? "", text: "!touch as-a-command" });
    await claude.model.received("From Ana: !touch as-a-command");
    const jump = await laptop.run("session.jump", { session_id: key });
    expect(jump).toMatchObject({ jumped: false, reason: "It runs on build-1." } satisfies Partial<Jump>);
    expect(jump.attach_command).toMatch(/^ssh -t \S+ ["']tmux -S \S+ attach -t /);
  });
}

test("an unreachable machine's request says so in the window, and friends are managed on their own screen", async ({
  sandbox,
  desktop,
}) => {
  const lan = await Lan.start(sandbox);
  const [server, ana, bo, laptop] = [
    await lan.serving("build-1"),
    await lan.serving("Ana"),
    await lan.serving(`Bo ${MARKUP}`),
    await lan.add("Kim", sandbox),
  ];
  const window = await (await App.start(desktop)).window();
  const go = (screen: RegExp) => window.within("navigation", "Screens").click("button", screen);
  await go(/^Friends/);
  await window.shows("Let a teammate in on a session");
  await shoot(window, "linking/friends-off");
  await laptop.switchLinkingOn();
  await window.shows("Your invite code");
  await bo.cli("config", "set", "link.visible", "true");
  await window.click("button", "Look nearby");
  await window.shows("1 person is visible on this network.");
  await inspect(window, "linking/you");
  await window.click("button", /^Bo <img/);
  await inspect(window, "linking/nearby");
  await window.click("button", "Send a friend request");
  await bo.knows(laptop, "received");

  await ana.cli("friends", "add", await laptop.friendCode());
  await go(/^Inbox/);
  await window.shows("Ana wants to be your friend");
  await window.click("button", "Open Friends");
  await window.shows((await ana.run("link.status", {})).fingerprint ?? "none");
  await inspect(window, "linking/friend-request");
  await window.click("button", "Accept");
  await ana.knows(laptop, "friend");
  expect(await laptop.notices()).toEqual([]);

  const mine = new FakeSession(laptop);
  await mine.report("UserPromptSubmit", { prompt: "Tidy the changelog" });
  await go(/^Sessions/);
  await window.click("button", "Share");
  await window.click("radio", /^Answer/);
  await inspect(window, "linking/share");
  await window.within("dialog", "Share this session").click("button", "Share");
  await ana.isTold("Kim shared a session with you");
  const theirs = new FakeSession(ana);
  await theirs.report("UserPromptSubmit", { prompt: `Rotate the staging keys ${MARKUP}` });
  theirs.askToRun("rm -rf ~/old-keys");
  await ana.asked("old-keys");
  await ana.cli("share", theirs.id, "Kim", "--level", "answer");
  await window.click("button", /^Rotate the staging keys/);
  await window.shows("Only Ana can answer this.");
  await inspect(window, "linking/shared-with-you");
  await go(/^Friends/);
  await window.click("button", /^Ana/);
  await window.shows(/You share.*Tidy the changelog.*Shared with you.*Rotate the staging keys/s);
  await inspect(window, "linking/friend");
  await window.click("button", "Stop sharing");
  await ana.isTold("Kim no longer shares");

  await laptop.link(server);
  const hook = new FakeSession(server).askToRun("touch later");
  await go(/^Inbox/);
  await window.click("button", /touch later/);
  await window.has("button", "Allow");
  await server.plug(false);
  await window.shows("build-1 is unreachable, so this cannot be answered now.");
  await shoot(window, "linking/unreachable");
  await window.press("a");
  await server.plug(true);
  await window.click("button", "Deny");
  expect((await decisionOf(hook))?.behavior).toBe("deny");
});

test("“don't ask again”, stop and approvals cross the link, and an agent at the desk gains nothing", async ({
  sandbox,
}) => {
  const lan = await Lan.start(sandbox);
  const [server, laptop] = [await lan.serving("build-1"), await lan.serving("laptop")];
  const code = await server.linkCode();
  await laptop.cli("link", code);
  await expect((await lan.serving("latecomer")).cli("link", code)).rejects.toThrow("used or expired");
  const [session, local] = [new FakeSession(server), new FakeSession(laptop)];

  const hook = session.askToRun("touch again");
  const asked = await laptop.asked("touch again");
  local.askToRun("touch here");
  await laptop.asked("touch here");
  expect(await laptop.cli("list")).toMatch(/build-1 · tidepool · Claude Code +touch again/);
  const asAgent = (...args: string[]) => laptop.sandbox.start(laptop.binary, args, { env: local.env }).ended();
  expect((await asAgent("list")).stdout).not.toContain("touch again");
  const attempts = [
    ["reply", "y", asked.id],
    ["show", asked.id],
    ["run", "session.stop", "--args", JSON.stringify({ session_id: asked.session_key })],
    ["link"],
    ["link", code],
  ];
  expect(await Promise.all(attempts.map(async (args) => (await asAgent(...args)).code))).toEqual([3, 1, 1, 3, 4]);
  expect((await laptop.asked("Link a machine")).risk).toBe("high");
  await expect(laptop.cli("policy", "set", "session.share", "session_agent", "allow")).rejects.toThrow(
    "at most propose",
  );
  expect((await server.requests()).map(({ summary }) => summary)).toEqual(["touch again"]);

  await laptop.cli("reply", "y", asked.id.slice(0, 8), "--remember", "session");
  expect((await decisionOf(hook))?.behavior).toBe("allow");
  expect((await decisionOf(session.askToRun("touch again")))?.behavior).toBe("allow");
  expect([await server.run("grant.list", {}), await laptop.run("grant.list", {})]).toMatchObject([[{ uses: 1 }], []]);
  await expect(laptop.cli("reply", "n", asked.id)).rejects.toThrow("already allowed from the machine laptop");

  const risky = session.askToRun("rm -rf ~/old");
  await laptop.asked("rm -rf");
  expect(await laptop.cli("reply", "y", "--risk", "high")).toContain("A batch never allows high risk");
  await server.cli("policy", "set", "session.stop", "remote", "disabled");
  await expect(laptop.run("session.stop", { session_id: session.id })).rejects.toThrow("sets session.stop to Off");
  await server.cli("policy", "reset", "session.stop", "remote");
  await laptop.run("session.stop", { session_id: session.id });
  expect((await decisionOf(risky))?.behavior).toBe("deny");

  const proposal = ["run", "prompt.create", "--args", '{"name": "review", "body": "Text"}'];
  await server.sandbox.start(server.binary, proposal, { env: session.env }).ended();
  await laptop.cli("reply", "y", (await laptop.asked("review")).id);
  expect([await server.run("prompt.list", {}), await laptop.run("prompt.list", {})]).toMatchObject([
    [{ name: "review" }],
    [],
  ]);

  session.askToRun("touch after");
  await laptop.asked("touch after");
  await server.cli("machines", "unlink", "laptop");
  await laptop.isTold("The machine build-1 has unlinked");
  await until("its requests to go", async () => (await laptop.requests()).every(({ machine }) => !machine));
  expect([await laptop.json("machines"), await server.json("machines")]).toEqual([[], []]);
});

test("nothing touches the network until linking is on, and its key is in the keyring", async ({ sandbox, desktop }) => {
  const laptop = await (await Lan.start(sandbox)).add("laptop", sandbox);
  const sockets = async () => (await sandbox.startOnNetwork("ss", ["--no-header", "-tuan"]).ended()).stdout;
  await laptop.boot();
  await expect(laptop.cli("link")).rejects.toThrow("Linking is off");
  await expect(laptop.cli("config", "set", "link.relay", "relay.test")).rejects.toThrow("default, none, or an address");
  await laptop.cli("config", "set", "link.relay", "none");
  await expect(laptop.cli("config", "set", "link.enabled", "true")).rejects.toThrow(
    "sayso config set secrets.store file",
  );
  expect(await sockets()).toBe("");
  await laptop.server?.stop();

  const keyring = await startKeyring(desktop);
  await laptop.boot();
  const before = await laptop.run("link.status", {});
  expect(await sockets()).toContain(`:${String(before.port)}`);
  expect(await keyring.items()).toBe(1);
  await laptop.cli("config", "set", "link.enabled", "false");
  await until("the port to be freed", async () => (await sockets()) === "");
  await laptop.cli("config", "set", "link.enabled", "true");
  expect(await laptop.run("link.status", {})).toEqual(before);
});
