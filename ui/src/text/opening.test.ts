import { expect, test } from "vitest";
import { openingOf } from "./opening";

test.each([
  ["## Summary\n\nThe `api` package is **ready**.", "The api package is ready."],
  ["# Done", "Done"],
  ["- Ran `ls **/a/**`", "Ran ls **/a/**"],
  ["```sh\nmake all\n```", "make all"],
  [" \n", undefined],
])("%j opens with %j", (markdown, opening) => {
  expect(openingOf(markdown)).toBe(opening);
});
