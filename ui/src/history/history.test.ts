import { act, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { navigate } from "../app/navigation";
import { command } from "../testing/requests";
import { click, executed, openWindow, press, settle } from "../testing/window";

test("the row of an allowed request says so if it then failed", async () => {
  const core = await openWindow();
  const items = [command("one", { state: "failed" }), command("two", { state: "executed" })].map((request, seq) => ({
    seq,
    request,
    request_id: request.id,
    summary: request.summary,
    at: request.created_at,
    event: "approved",
    actor: { kind: "person", surface: "app", detail: null },
    note: null,
    action: null,
  }));
  core.overrides["history.list"] = () => executed(items);
  core.overrides["request.get"] = () => executed(items[0]?.request);
  act(() => navigate("history"));
  await settle();
  expect(screen.getByRole("button", { name: /^make one.*Failed$/ })).toBeDefined();
  expect(screen.getByRole("button", { name: /^make two.*Allowed$/ })).toBeDefined();
});

test("the filter asks for the automatic entries, or for the rest", async () => {
  const core = await openWindow();
  act(() => navigate("history"));
  await settle();
  for (const [shown, chosen, automatic] of [
    ["Everything", "Automatic", true],
    ["Automatic", "Not automatic", false],
  ] as const) {
    screen.getByRole("button", { name: shown }).focus();
    await press("Enter");
    await click(screen.getByRole("menuitem", { name: chosen }));
    expect(core.argumentsOf("history.list").at(-1)).toMatchObject({ automatic });
  }
});
