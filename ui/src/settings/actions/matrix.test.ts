import { expect, test } from "vitest";
import type { ActionInfo, PolicyCell, Surface } from "../../api/generated";
import { findActions, isChanged, placesOf, planChanges } from "./matrix";

const cell = (surface: Surface, rest: Partial<PolicyCell> = {}): PolicyCell => ({
  surface,
  policy: "ask",
  default: "ask",
  offered: true,
  options: ["allow", "ask", "disabled"],
  managed: false,
  restriction: null,
  ...rest,
});

const floored = cell("mcp", { default: "allow", options: ["ask", "disabled"], managed: true });

const rename: ActionInfo = {
  id: "session.title.set",
  title: "Rename a session",
  description: "",
  area: "Sessions",
  effect: "writes",
  aliases: ["set-title"],
  input_schema: {},
  policies: {},
  cells: [cell("app", { policy: "allow" }), cell("cli"), floored, cell("voice", { offered: false, options: [] })],
};

test("setting a row changes only the cells that can take the policy, and counts the locked ones", () => {
  expect(planChanges(placesOf([rename]), "allow")).toEqual({
    changes: [{ action: rename.id, surface: "cli", policy: "allow" }],
    restricted: 1,
  });
});

test("an administrator’s floor is not the person’s change, and a reset leaves it alone", () => {
  expect(isChanged(floored)).toBe(false);
  expect(isChanged({ ...floored, policy: "disabled" })).toBe(true);
  expect(planChanges(placesOf([rename]), null).changes).toEqual([{ action: rename.id, surface: "app", policy: null }]);
});

test("an action is found by its alias, in any letter case", () => {
  expect(findActions([rename], "SET-title", false)).toEqual([rename]);
  expect(findActions([rename], "stop", false)).toEqual([]);
});
