import { join } from "node:path";
import type { HistoryItem } from "../../ui/src/api/generated";
import { FakeSession, Inbox, paths, until, type Sandbox } from "../harness";
import { median, type Measurement } from "./measurement";

const WARM_UP = 50;
const ROUNDS = 500;

/** The median time of the release build's hook, over that of `cat` on the same input. */
export async function hookAgainstCat(
  sandbox: Sandbox,
  state: "up" | "down",
  event: string,
  fields: object,
): Promise<Measurement> {
  const inbox = new Inbox(sandbox, paths.releaseSayso);
  if (state === "up") await inbox.serve();
  const session = new FakeSession(inbox);
  const input = sandbox.write("event.json", session.payload(event, fields));
  const commands = JSON.stringify([[inbox.binary, "hook", "claude-code"], ["/bin/cat"]]);

  const timer = [join(import.meta.dirname, "interleave.py"), input, String(WARM_UP + ROUNDS), commands];
  const times = JSON.parse(await sandbox.run("/usr/bin/python3", timer, { env: session.env })) as number[][];

  // A hook that fails is quick and silent too.
  if (state === "up") await until("the inbox to have heard the hook", async () => (await inbox.sessions()).length > 0);
  if (state === "up" && event === "PermissionRequest") await expectAllApproved(inbox);
  const [hook = NaN, cat = NaN] = times.map((samples) => median(samples.slice(WARM_UP)));
  return { value: hook / cat, detail: `hook ${hook.toFixed(2)} ms, cat ${cat.toFixed(2)} ms, ${ROUNDS} runs each` };
}

async function expectAllApproved(inbox: Inbox): Promise<void> {
  const calls = WARM_UP + ROUNDS;
  const history = await inbox.json<HistoryItem[]>("history", "--limit", String(2 * calls));
  const stored = history.filter(({ event, actor }) => event === "approved" && actor.kind === "rule").length;
  if (stored !== calls) throw new Error(`History has ${stored} automatic approvals for ${calls} calls`);
}
