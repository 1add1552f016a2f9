import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { command } from "../testing/requests";
import { click, openWindow, pass, press } from "../testing/window";
import { ARMING_MS } from "./useArmed";

const APPROVE = { type: "approve" };

test("a key or click just as a card arrives does not answer it, and a later one does", async () => {
  const core = await openWindow();
  await core.hold(command("one"));
  await press("a");
  await press("Enter", { ctrlKey: true });
  await click(screen.getByRole("button", { name: "Allow" }));
  expect(core.answers).toEqual([]);

  await pass(ARMING_MS);
  await press("a");
  expect(core.answers).toEqual([["one", APPROVE]]);
});

test("a double press answers one card, not the next as well", async () => {
  const core = await openWindow(command("one"), command("two"));
  await press("a");
  expect(screen.getByRole("article").textContent).toContain("make two");
  await press("a");
  expect(core.answers).toEqual([["one", APPROVE]]);
});

test("typing on after a card vanishes never answers the next one", async () => {
  const core = await openWindow(command("one"), command("two"));
  await press("n");
  await core.hold(command("two"));
  for (const key of "that is a bad idea") {
    await press(key);
    await pass(ARMING_MS / 3);
  }
  expect(core.answers).toEqual([]);
});

test("a card that the person moved to takes an answer at once", async () => {
  const core = await openWindow(command("one"), command("two"));
  await press("j");
  await press("a");
  expect(core.answers).toEqual([["two", APPROVE]]);
});

test("auto-repeat, an input method, a sequence and other modifiers answer nothing", async () => {
  const core = await openWindow(command("one"));
  await press("a", { repeat: true });
  await press("a", { isComposing: true });
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- WebKit marks this key in no other way
  await press("a", { keyCode: 229 });
  await press("a", { ctrlKey: true });
  await press("a", { altKey: true });
  await press("g");
  await press("a");
  expect(core.answers).toEqual([]);
});

test("keys typed into the search field or under a dialog answer nothing", async () => {
  const core = await openWindow(command("one"));
  await press("/");
  await press("a");
  await press("Enter", { ctrlKey: true });
  await press("Escape");
  await press("?");
  await press("a");
  expect(core.answers).toEqual([]);
});

test("high risk takes only Mod+Enter", async () => {
  const core = await openWindow(command("one", { risk: "high" }));
  await press("a");
  expect(core.answers).toEqual([]);
  await press("Enter", { ctrlKey: true });
  expect(core.answers).toEqual([["one", APPROVE]]);
});

test("the keys work by position on a Cyrillic layout", async () => {
  const core = await openWindow(command("one"));
  await press("ф", { code: "KeyA" });
  expect(core.answers).toEqual([["one", APPROVE]]);
});
