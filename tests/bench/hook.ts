import { join } from "node:path";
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
  const [hook = NaN, cat = NaN] = times.map((samples) => median(samples.slice(WARM_UP)));
  return { value: hook / cat, detail: `hook ${hook.toFixed(2)} ms, cat ${cat.toFixed(2)} ms, ${ROUNDS} runs each` };
}
