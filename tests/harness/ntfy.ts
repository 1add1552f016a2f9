import { join } from "node:path";
import type { Sandbox } from "./sandbox";
import { until } from "./wait";
import { freePort } from "./webdriver";

export interface NtfyEvent {
  event: string;
  sequence_id?: string;
  title?: string;
  message?: string;
  click?: string;
  actions?: { action: string; label: string; url: string }[];
}

/** The real ntfy server, on loopback and with no upstream. Anyone may read; with `guarded`, only `token` may write. */
export async function startNtfy(sandbox: Sandbox, { guarded = false } = {}) {
  const address = `127.0.0.1:${await freePort()}`;
  const topic = `http://${address}/sayso-test`;
  const token = `tk_${"0".repeat(29)}`;
  const guard = guarded && {
    "auth-file": join(sandbox.folder, "ntfy-users.db"),
    "auth-default-access": "read-only",
    // The password's hash is well formed, and matches none.
    "auth-users": [`sayso:$2a$10$${"a".repeat(53)}:admin`],
    "auth-tokens": [`sayso:${token}`],
  };
  const settings = { "listen-http": address, "visitor-request-limit-burst": 10_000, ...guard };
  sandbox.start("ntfy", ["serve", "--config", sandbox.write("ntfy.yml", JSON.stringify(settings))]);
  async function events(): Promise<NtfyEvent[]> {
    const lines = (await (await fetch(`${topic}/json?poll=1`)).text()).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line) as NtfyEvent);
  }
  await until("ntfy to start", events);
  const received = (what: string, isIt: (event: NtfyEvent) => boolean) =>
    until(`ntfy to get ${what}`, async () => (await events()).find(isIt));
  return { topic, token, events, received };
}
