// Races, partitions and kills between linked inboxes.

import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { type Computer, decisionOf, FakeSession, Lan, until } from "./harness";
import { test } from "./harness/test";

const decisionsOf = async (owner: Computer, request: { id: string }) =>
  (await owner.show(request)).history.filter(({ event }) => ["approved", "rejected", "canceled"].includes(event));

const isReachable = (computer: Computer, wanted: boolean) =>
  until(`its requests to be ${wanted ? "reachable" : "unreachable"}`, async () =>
    (await computer.requests()).every(({ machine }) => machine?.reachable === wanted),
  );

test("the owner and a friend who answer at the same moment give one decision", async ({ sandbox }) => {
  const lan = await Lan.start(sandbox);
  const [owner, friend] = [await lan.serving("Kim"), await lan.serving("Ana")];
  await friend.befriend(owner);
  const session = new FakeSession(owner);
  await session.report("SessionStart");
  await owner.cli("share", session.id, "Ana", "--level", "answer");

  for (let round = 0; round < 12; round++) {
    const hook = session.askToRun(`touch round-${round}`);
    const request = await friend.asked(`round-${round}`);
    const answers = {
      allow: friend.start("reply", "y", request.id),
      deny: await sleep(round * 2).then(() => owner.start("reply", "n", request.id)),
    };
    const { behavior = "deny" } = (await decisionOf(hook)) ?? {};
    const [winner, loser] = await Promise.all([
      answers[behavior].ended(),
      answers[behavior === "allow" ? "deny" : "allow"].ended(),
    ]);
    expect([winner.code, loser.code, loser.stderr]).toEqual([0, 1, expect.stringContaining("Too late")]);
    expect(await decisionsOf(owner, request)).toMatchObject([
      { event: behavior === "allow" ? "approved" : "rejected" },
    ]);
  }
});

test("an answer given in a partition never fires, and afterwards the mirror is whole", async ({ sandbox }) => {
  const lan = await Lan.start(sandbox);
  const [server, laptop] = [await lan.serving("build-1"), await lan.serving("laptop")];
  await laptop.link(server);
  const session = new FakeSession(server);
  const hook = session.askToRun("touch stays");
  session.askToRun("touch goes");
  const [stays, goes] = [await laptop.asked("touch stays"), await laptop.asked("touch goes")];

  await server.plug(false);
  await expect(laptop.cli("reply", "y", stays.id)).rejects.toThrow("was lost before it replied");
  await isReachable(laptop, false);
  expect(await laptop.cli("list")).toContain("build-1 (unreachable)");
  await expect(laptop.cli("reply", "y", stays.id)).rejects.toThrow("build-1 is unreachable, so nothing was sent");
  await server.cli("reply", "n", goes.id);
  session.askToRun("touch comes");
  await server.asked("touch comes");

  await server.plug(true);
  await laptop.asked("touch comes");
  expect((await laptop.requests()).map(({ summary, machine }) => [summary, machine?.reachable])).toEqual([
    ["touch stays", true],
    ["touch comes", true],
  ]);
  await expect(laptop.cli("reply", "y", goes.id)).rejects.toThrow("already denied");
  await laptop.cli("reply", "n", stays.id);
  expect((await decisionOf(hook))?.behavior).toBe("deny");

  await server.server?.stop();
  await laptop.server?.stop();
  await laptop.boot();
  await laptop.isTold("Cannot see the requests of build-1");
  await server.boot();
  await until("the notice to go", async () => (await laptop.notices()).every(({ kind }) => kind !== "unreachable"));
});

for (const killed of ["server", "laptop"] as const) {
  test(`killing the ${killed} in mid-answer loses nothing and delivers nothing twice`, async ({ sandbox }) => {
    const lan = await Lan.start(sandbox);
    const computers = { server: await lan.serving("build-1"), laptop: await lan.serving("laptop") };
    const { server, laptop } = computers;
    await laptop.link(server);
    const session = new FakeSession(server);
    let usualMs = 0;

    // The first round is not disturbed. The others are cut at moments spread over the time that it took.
    for (let round = 0; round <= 8; round++) {
      const hook = session.askToRun(`touch round-${round}`);
      const request = await laptop.asked(`round-${round}`);
      await isReachable(laptop, true);
      const [began, replying] = [performance.now(), laptop.start("reply", "y", request.id)];
      if (round > 0) {
        await sleep(usualMs * (0.5 + round / 16));
        await computers[killed].server?.stop("SIGKILL");
        await computers[killed].boot();
      }
      const wasAcknowledged = (await replying.ended()).code === 0;
      usualMs ||= performance.now() - began;
      if (wasAcknowledged) expect(await decisionsOf(server, request)).toHaveLength(1);
      await until("an answer to stick", async () => {
        if ((await server.show(request)).state !== "open") return true;
        await laptop.cli("reply", "y", request.id);
        return false;
      });
      expect((await decisionOf(hook))?.behavior).toBe("allow");
      const events = (await server.show(request)).history.map(({ event }) => event);
      expect(events.filter((event) => event !== "delivered")).toEqual(["opened", "approved"]);
      await laptop.isEmpty();
    }
  });
}

test("a friend request and notices wait in the outbox through a kill, and arrive once", async ({ sandbox }) => {
  const lan = await Lan.start(sandbox);
  const [kim, ana] = [await lan.serving("Kim"), await lan.serving("Ana")];
  const restart = async (computer: Computer) => {
    await computer.server?.stop("SIGKILL");
    await computer.boot();
  };
  const code = await ana.friendCode();
  await ana.server?.stop();
  await kim.cli("friends", "add", code);
  expect(await kim.json("friends")).toMatchObject([{ status: "sent", undelivered: true }]);
  await restart(kim);
  await ana.boot();
  await ana.knows(kim, "received");
  await ana.cli("friends", "accept", "kim");
  await kim.isTold("Ana is now your friend");

  await ana.server?.stop();
  const session = new FakeSession(kim);
  session.askToRun("touch seen");
  const request = await kim.asked("touch seen");
  await kim.cli("share", session.id, "Ana");
  await restart(kim);
  await ana.boot();
  await ana.isTold("Waiting for Kim: touch seen");
  await ana.cli("notices", "--clear");
  await restart(kim);
  await until("Ana to see it again", async () => (await ana.requests())[0]?.machine?.reachable);
  await kim.cli("reply", "n", request.id);
  await ana.isTold("Denied by Kim: touch seen");
  await session.report("SessionEnd", { reason: "other" });
  await ana.isTold("no longer shares");
  expect((await ana.notices()).map(({ title }) => title)).toEqual([
    "Kim no longer shares Claude Code in tidepool",
    "Denied by Kim: touch seen",
  ]);
  await until("the session to go", async () => (await ana.sessions()).length === 0);
});

test("a share expires, a declined request can be made again, and a blocked one goes nowhere", async ({ sandbox }) => {
  const lan = await Lan.start(sandbox);
  const [kim, ana] = [await lan.serving("Kim"), await lan.serving("Ana")];
  await ana.cli("friends", "add", await kim.friendCode());
  await kim.knows(ana, "received");
  await kim.cli("friends", "decline", "Ana");
  await ana.knows(kim, null);
  expect(await kim.notices()).toEqual([]);
  await ana.befriend(kim);

  const session = new FakeSession(kim);
  session.askToRun("touch briefly");
  const request = await kim.asked("touch briefly");
  await kim.cli("share", session.id, "Ana", "--level", "answer");
  await ana.asked("touch briefly");
  await kim.cli("share", session.id, "Ana", "--level", "answer", "--for", "1");
  await ana.isEmpty();
  await kim.isTold("No longer shared with Ana");
  await expect(ana.cli("reply", "y", request.id)).rejects.toThrow("What is shared with you does not include");

  await kim.cli("friends", "block", "Ana");
  await ana.knows(kim, null);
  await ana.cli("friends", "add", await kim.friendCode());
  await until("the request to be delivered", async () => (await ana.run("friend.list", {}))[0]?.undelivered === false);
  expect(await kim.json("friends")).toMatchObject([{ name: "Ana", status: "blocked" }]);
  expect((await kim.notices()).filter(({ kind }) => kind === "friend")).toEqual([]);
});
