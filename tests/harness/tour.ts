// A walk by keyboard through the window's screens and dialogs, with markup in all that an agent can supply.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Cam } from "./cam";
import { FakeSession } from "./fake-session";
import type { Inbox } from "./inbox";
import { MARKUP } from "./page-checks";
import { paths } from "./paths";
import { until } from "./wait";
import type { Window } from "./window";

const marked = (text: string) => `${text} ${MARKUP}`;

function wordsOf(language: string): (text: string) => string {
  if (language === "en") return (text) => text;
  const catalog = JSON.parse(readFileSync(join(paths.locales, language, "window.json"), "utf8")) as Partial<
    Record<string, string>
  >;
  return (text) => catalog[text] ?? text;
}

/** Returns how many rows the inbox then has. The first is a command that can be granted, and the second a risky one. */
async function fill(inbox: Inbox): Promise<number> {
  const { sandbox } = inbox;
  const session = new FakeSession(inbox);
  const cwd = sandbox.makeFolder(`home/${marked("ledger")}`);
  const said = (type: string, text: string) =>
    JSON.stringify({ type, uuid: type, message: { role: type, content: [{ type: "text", text }] } });
  sandbox.write(
    `home/${session.id}.jsonl`,
    `${said("user", marked("Tidy up"))}\n${said("assistant", marked("I **will**."))}\n`,
  );
  await session.report("UserPromptSubmit", { cwd, prompt: marked("Tidy up") });

  const options = [{ label: marked("SQLite"), description: marked("One file") }, { label: "Files" }];
  const calls: [string, object][] = [
    ["Bash", { command: "touch notes.txt", description: marked("Make a file") }],
    ["Bash", { command: `git push --force origin '${MARKUP}'` }],
    ["Write", { file_path: join(cwd, marked("page")), content: marked("Hello") }],
    ["WebFetch", { url: `https://example.com/${MARKUP}`, prompt: marked("Read it") }],
    [`mcp__${MARKUP}__${MARKUP}`, { [marked("key")]: marked("value") }],
    ["AskUserQuestion", { questions: [{ question: marked("Which store?"), header: MARKUP, options }] }],
    [
      "ExitPlanMode",
      { plan: `# ${marked("Move")}\n\n${MARKUP}\n\n- [ ] [A link](https://example.com) ![${MARKUP}](x)` },
    ],
  ];
  for (const [index, [tool_name, tool_input]] of calls.entries()) {
    session.hook("PermissionRequest", { cwd, tool_name, tool_input, permission_suggestions: [{}] });
    await until(`the request for ${tool_name}`, async () => (await inbox.requests()).length > index);
  }
  await inbox.cli("policy", "set", "session.title.set", "cli", "ask");
  await inbox.start("set-title", session.id, marked("Proposed")).ended();
  await new FakeSession(inbox).finishTurn(marked("Fix it"), marked("Fixed."));
  await inbox.run("user.notify", { title: marked("Deployed"), body: marked("All well") });
  const exit = { exit_code: 137, reason: marked("Killed") };
  await (await Cam.connect(inbox)).post("cam-1", "agent_exited", exit, { terminal_snapshot: marked("Compiling") });
  await until("both notices", async () => (await inbox.notices()).length >= 2);
  return (await inbox.requests()).length + 1 + (await inbox.notices()).length;
}

/** Calls `inspect` at each stop, once the window has come to rest there. The app must have just been installed. */
export async function tour(window: Window, inbox: Inbox, language: string, inspect: (stop: string) => Promise<void>) {
  const t = wordsOf(language);
  const click = (name: string) => window.activate("button", t(name));
  const go = (name: string) => window.within("navigation", t("Screens")).activate("button", new RegExp(`^${t(name)}`));

  async function stop(name: string, selector = "main") {
    const atRest = `return document.querySelector(arguments[0]) && !document.querySelector(".loading") && document.getAnimations().length === 0`;
    await until(`${name} to be drawn`, () => window.evaluate<boolean | null>(atRest, selector));
    await inspect(name);
  }
  async function overlay(name: string, open: Promise<void>, role = "dialog") {
    await open;
    await stop(name, `[role=${role}]`);
    await window.press("Escape");
    await until(`${name} to close`, () => window.evaluate<boolean>(`return !document.querySelector("[role=${role}]")`));
  }
  /** In a narrow window the arrow opens the selected row. In a wide one it is open already. */
  async function listAndDetail(name: string) {
    await stop(`${name} list`, ".row");
    await window.press("ArrowRight");
    await stop(name, ".detail-pane .scroll");
  }

  await stop("first run", ".first-run");
  await overlay("connect", window.activate("button", t("Connect {name}").replace("{name}", "Claude Code")));

  for (const screen of ["Sessions", "History", "Rooms", "Friends", "Prompts"]) {
    await go(screen);
    await stop(`empty ${screen}`, ".state, .row");
  }
  await overlay("install a skill", click("Install a skill"));
  await click("New prompt");
  await stop("prompt editor", ".editor");
  await window.fill(t("Name"), "review");
  await window.fill(t("Text"), marked("Review this"));
  await click("Save");
  await stop("prompt", ".lines");
  await overlay("export a prompt", click("Export"));
  await overlay("palette", window.press("Control+k"));
  await overlay("shortcuts", window.press("?"));
  await go("Inbox");
  await click("Skip for now");
  await stop("empty inbox", ".emblem");

  const rows = await fill(inbox);
  await go("Inbox");
  await listAndDetail("inbox");
  await overlay("grant menu", click("Don’t ask again"), "menu");
  await click("Don’t ask again");
  await overlay("grant", window.press("1"));
  await window.press("n");
  await stop("note", ".composer");
  await window.press("Escape");
  await window.press("x");
  await stop("batch", ".batch");
  await click("Clear selection");
  for (let row = 2; row <= rows; row++) {
    await window.press("j");
    await window.shows(MARKUP);
    await stop(`inbox row ${row}`, ".headline");
  }

  await go("Sessions");
  await listAndDetail("session");
  await overlay("rename", click("Rename"));
  await overlay("logs", click("Logs"));
  await overlay("stop", click("Stop"));
  await overlay(
    "directions",
    window.press("g").then(() => window.press("t")),
  );
  await inbox.cli("reply", "n", (await inbox.asked("git push")).id);
  await go("History");
  await listAndDetail("history");

  await go("Settings");
  const section = async (name: string) => {
    await window.within("navigation", t("Settings")).activate("button", t(name));
    await window.has("region", t(name));
    await stop(`settings ${name}`);
  };
  await section("General");
  await section("Agents");
  await click("What it can do");
  await stop("abilities", ".findings");
  await overlay("check", click("Check"));
  await section("Permission rules");
  await section("Model judge");
  await click("OpenAI-compatible");
  await stop("judge", ".secret-field");
  await section("Notifications");
  await section("Voice");
  await window.press("v");
  await stop("voice without a model", ".voice-bar");
  await click("End the conversation");
  await section("Devices");
  await window.activate("switch", t("Answer from a phone"));
  await stop("phone app", ".text-setting");
  await overlay("pair", click("Pair a device"));
  await section("Machines");
  await section("Rooms");
  await section("Keyboard");
  await section("Actions");
  await overlay("import policies", click("Import"));
  await overlay("export policies", click("Export"));
}
