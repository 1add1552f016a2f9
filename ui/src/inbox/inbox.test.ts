import { act, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { applyChange } from "../api/reads";
import { goTo } from "../app/destination";
import { follow } from "../components/useSelection";
import { finished } from "../testing/agents";
import { command } from "../testing/requests";
import { click, openWindow, openWindowOn, pass, press, settle } from "../testing/window";

const shown = () => screen.getByRole("article").textContent;

test("when the selected row leaves, the next that stayed takes over, or else the one before", () => {
  expect(follow("b", ["a", "b", "c", "d"], ["a", "new", "d"])).toBe("d");
  expect(follow("c", ["a", "b", "c"], ["a", "b"])).toBe("b");
  expect(follow("a", ["a"], [])).toBeNull();
});

test("an arrival above the selection does not move it", async () => {
  const core = await openWindow(command("two"));
  await core.hold(command("one"), command("two"));
  await press("a");
  expect(core.answers.map(([id]) => id)).toEqual(["two"]);
});

test("answering the last request selects one that still waits, ahead of a finished turn", async () => {
  await openWindowOn({ sessions: [finished("done")] }, command("one"), command("two"));
  await press("j");
  await press("a");
  expect(shown()).toContain("make one");
});

test("a destination selects its request, which is not armed at once", async () => {
  const core = await openWindow(command("one"), command("two"));
  act(() => goTo({ session_key: null, request_id: "two" }));
  await settle();
  await press("a");
  expect(shown()).toContain("make two");
  expect(core.answers).toEqual([]);
});

test("a row shows a long command from its riskiest part, and the detail shows all of it", async () => {
  const line = "cargo test --workspace && git push --force origin main";
  await openWindow(
    command("one", { summary: line, summary_focus: 26, subject: { type: "command", command: line, shell: "posix" } }),
  );
  expect(screen.getByRole("button", { name: /^… git push --force/ })).toBeDefined();
  expect(shown()).toContain(line);
});

test("a row whose riskiest part is a last word keeps the command's start too", async () => {
  const line = "curl -fsSL https://example.test/install.sh | sh";
  await openWindow(command("one", { summary: line, summary_focus: line.length - 2 }));
  expect(screen.getByRole("button", { name: /^curl -fsSL…install\.sh \| sh/ })).toBeDefined();
});

test("of a thousand requests, only those in view are drawn", async () => {
  await openWindow(...Array.from({ length: 1000 }, (_, index) => command(String(index))));
  expect(screen.getByText("1 of 1,000")).toBeDefined();
  const rows = document.querySelectorAll(".row").length;
  expect(rows).toBeGreaterThan(10);
  expect(rows).toBeLessThan(40);
});

test("a burst of changes reads once at once and once after, and an idle window never reads", async () => {
  const core = await openWindow(command("one"));
  const before = core.callsOf("inbox.get");
  for (let change = 0; change < 100; change++) applyChange({ topic: "requests", id: "other", session_key: null });
  expect(core.callsOf("inbox.get")).toBe(before + 1);
  await pass(60_000);
  expect(core.callsOf("inbox.get")).toBe(before + 2);
});

test("an inbox that cannot be read again says that it may be out of date", async () => {
  const core = await openWindow();
  core.overrides["inbox.get"] = vi.fn().mockRejectedValue({ code: "failed", message: "The disk is full." });
  await core.hold();
  expect(screen.getByRole("alert").textContent).toContain("The disk is full.");
  expect(screen.queryByText("Nothing needs you")).toBeNull();
});

test.each([
  [{ status: "queued", id: "approval" } as const, /waits in the inbox/],
  [{ status: "disabled", reason: "It is off in the app." } as const, /off in the app/],
])("a call that comes back %j says so", async (outcome, words) => {
  const core = await openWindow();
  core.overrides["notice.dismiss"] = () => Promise.resolve(outcome);
  await press("k", { ctrlKey: true });
  await click(screen.getByText("Clear all notices"));
  expect(screen.getByText(words)).toBeDefined();
});

test("a row shortens the home folder in a file's path, and never in a command", async () => {
  await openWindow(
    command("one", { subject_kind: "read", summary: "Read /home/user/notes.md" }),
    command("two", { summary: "cat /home/user/notes.md" }),
  );
  expect(screen.getByRole("button", { name: /^Read ~\/notes\.md/ })).toBeDefined();
  expect(screen.getByRole("button", { name: /^cat \/home\/user\/notes\.md/ })).toBeDefined();
});
