// One decision for several requests: twins, batches and grants.

import { fireEvent, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { JsonValue } from "../api/generated";
import { ARMING_MS } from "../request/useArmed";
import { command } from "../testing/requests";
import { click, openWindow, pass, press, settle } from "../testing/window";

const twin = (id: string, rest = {}) => command(id, { signature: "same", session_key: `session ${id}`, ...rest });
const rows = () => [...document.querySelectorAll<HTMLElement>(".row")];
const button = (name: string) => screen.getByRole("button", { name });
const answered = ({ answers }: { answers: [string, unknown][] }) => answers.map(([id]) => id).sort();

async function openGrant() {
  await press("A", { shiftKey: true });
  await press("1");
}

test("the same request in one folder is one row, and one answer reaches each member", async () => {
  const core = await openWindow(twin("a"), twin("elsewhere", { cwd: "/home/user/other" }), twin("b"));
  expect(rows().map((row) => row.textContent.includes("2 agents"))).toEqual([true, false]);
  await press("a");
  expect(answered(core)).toEqual(["a", "b"]);
});

test("a member that joins re-arms the keys", async () => {
  const core = await openWindow(twin("a"));
  await core.hold(twin("a"), twin("b"));
  await press("a");
  expect(core.answers).toEqual([]);
  await pass(ARMING_MS);
  await press("a");
  expect(answered(core)).toEqual(["a", "b"]);
});

test("twins that are opened up are answered one by one", async () => {
  const core = await openWindow(twin("a"), twin("b"));
  await click(button("Answer separately"));
  await pass(ARMING_MS);
  await press("d");
  expect(answered(core)).toEqual(["a"]);
});

test("a batch allows neither high risk, nor what is cut, nor the card that it uncovers", async () => {
  const core = await openWindow(
    command("a"),
    command("high", { risk: "high" }),
    command("cut", { summary_is_cut: true }),
    command("b"),
    command("unticked"),
  );
  fireEvent.click(rows()[3] as HTMLElement, { shiftKey: true });
  await settle();
  await press("j");
  await press("a");
  await press("a");
  expect(answered(core)).toEqual(["a", "b"]);
  expect(screen.getByText(/Allowed 2 requests. Skipped 2/)).toBeDefined();
});

test("a twin that arrives after its row was ticked is not in the batch", async () => {
  const core = await openWindow(twin("a"));
  await press("x");
  await core.hold(twin("a"), twin("late"));
  await press("d");
  expect(answered(core)).toEqual(["a"]);
});

test("a grant is saved only after its forecast, with the lifetime that was chosen", async () => {
  const core = await openWindow(command("a"));
  const forecast = { covered: 1, examples: [], denied: [command("denied")], open: 0 };
  core.overrides["grant.forecast"] = () =>
    new Promise((resolve) => setTimeout(resolve, 1000, { status: "executed", result: forecast as JsonValue }));
  await openGrant();
  await press("Enter", { ctrlKey: true });
  expect(core.answers).toEqual([]);

  await pass(1000);
  expect(screen.getByRole("alert").textContent).toContain("You denied 1 request that this would allow");
  await click(button("1 hour"));
  await press("Enter", { ctrlKey: true });
  expect(core.answers).toEqual([
    ["a", { type: "approve", remember: { reach: "prefix", scope: "session", for_secs: 3600 } }],
  ]);
});

test("twins make one grant for each of their sessions", async () => {
  const core = await openWindow(twin("a"), twin("again", { session_key: "session a" }), twin("b"));
  await openGrant();
  await click(button("Allow and save"));
  const granted = core.answers.map(([id, response]) => [id, response.type === "approve" && Boolean(response.remember)]);
  expect(granted).toEqual([
    ["b", true],
    ["again", false],
    ["a", true],
  ]);
});

test("a request that the judge is looking at can be answered, and is not counted", async () => {
  const core = await openWindow(command("a", { judging: true }), command("b"));
  expect(button("Inbox 1")).toBeDefined();
  expect(rows()[0]?.textContent).toContain("The judge is looking");
  await press("a");
  expect(answered(core)).toEqual(["a"]);
});
