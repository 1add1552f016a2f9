import { expect, test } from "vitest";
import type { TranscriptEntry } from "../api/generated";
import { leadUp } from "./RecentTalk";

const call = (summary: string): TranscriptEntry => ({
  id: summary,
  at: null,
  type: "tool_call",
  call_id: summary,
  subject_kind: "command",
  summary,
});
const result = (call_id: string): TranscriptEntry => ({
  id: `${call_id} result`,
  at: null,
  type: "tool_result",
  call_id,
  text: "",
  is_error: false,
});

test("what led to a request neither starts with a stray result nor repeats the request", () => {
  expect(leadUp([result("ls"), call("make"), result("make"), call("make")], "make")).toEqual([
    call("make"),
    result("make"),
  ]);
  expect(leadUp([call("ls")], "make")).toEqual([call("ls")]);
});
