import { QueryClientProvider } from "@tanstack/react-query";
import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { queryClient } from "../api/reads";
import { Diff } from "../preview/Diff";
import { markCommand } from "../request/marks";
import { AgentText } from "./AgentText";
import { FoldedText } from "./FoldedText";
import { Markdown } from "./Markdown";

test("hidden characters are spelled out as the core spells them", () => {
  const { container } = render(<AgentText text={"ls\x1b[2K\r\u202Ex\u200B\n好\u{E0041}\u3164❤\uFE0F"} />);
  expect(container.textContent).toBe("ls⟨U+001B⟩[2K⟨U+000D⟩⟨U+202E⟩x⟨U+200B⟩\n好⟨U+E0041⟩⟨U+3164⟩❤\uFE0F");
  expect(render(<AgentText text={"ls\nrm x"} line />).container.textContent).toBe("ls ⏎ rm x");
});

test("HTML, links and images in Markdown stay text", () => {
  const text =
    '<script>alert(1)</script>\n\n<b onclick="x">bold</b> [docs](javascript:run) ![cat](http://localhost/c.png)';
  const { container } = render(<Markdown text={text} />);
  expect(container.querySelector("script, b, a, img, [href], [src]")).toBeNull();
  for (const part of [
    "<script>alert(1)</script>",
    '<b onclick="x">',
    "docs (javascript:run)",
    "http://localhost/c.png",
  ]) {
    expect(container.textContent).toContain(part);
  }
});

test("hidden characters in Markdown show, also in code, in HTML and from entities", () => {
  const { container } = render(<Markdown text={"a&#x202E;b `c\u200Bd` <i title='\u2066'>"} />);
  expect(container.textContent).toBe("a⟨U+202E⟩b c⟨U+200B⟩d <i title='⟨U+2066⟩'>");
});

test("folded text says how much is folded, and unfolds to its end", () => {
  const { container } = render(<FoldedText text={"one\ntwo\nthree"} lines={2} />);
  expect(container.textContent).toContain("6 characters folded");
  fireEvent.click(screen.getByText("Show more"));
  expect(container.textContent).toBe("one\ntwo\nthree");
});

test("a long diff unfolds to its last line", () => {
  const lines = Array.from({ length: 205 }, (_, index) => ({
    old: null,
    new: index + 1,
    parts: [`line ${index + 1}`],
  }));
  render(
    <QueryClientProvider client={queryClient}>
      <Diff
        file={{ path: "a", kind: "create", executable: true, note: null, added: 205, removed: 0, hunks: [lines] }}
      />
    </QueryClientProvider>,
  );
  expect(screen.getByText("5 lines folded")).toBeDefined();
  expect(screen.queryByText("line 205")).toBeNull();
  fireEvent.click(screen.getByText("Show more"));
  expect(screen.getByText("line 205")).toBeDefined();
});

test("marks count code points, and the higher risk wins where they overlap", () => {
  const reason = (risk: "medium" | "high", start: number, end: number) => ({
    rule: "",
    risk,
    text: "",
    detail: null,
    span: { start, end },
  });
  expect(markCommand("echo 🦀🦀\nsh -c rm x", [reason("medium", 8, 99), reason("high", 14, 16)])).toEqual([
    { text: "echo 🦀🦀\n", risk: "low" },
    { text: "sh -c ", risk: "medium" },
    { text: "rm", risk: "high" },
    { text: " x", risk: "medium" },
  ]);
});
