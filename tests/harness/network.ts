import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect, type Socket } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import type { Sandbox } from "./sandbox";

/** Self-signed, for this name and for 127.0.0.1. */
export async function makeCertificate(sandbox: Sandbox, name: string) {
  const [certificate, key] = [join(sandbox.folder, `${name}.crt`), join(sandbox.folder, `${name}.key`)];
  await sandbox.run("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "1"],
    ...[
      "-subj",
      `/CN=${name}`,
      "-addext",
      `subjectAltName=DNS:${name},IP:127.0.0.1`,
      "-out",
      certificate,
      "-keyout",
      key,
    ],
  ]);
  return { certificate, key };
}

/** The person's own HTTPS in front of a port on loopback. It is also the network, which a test can stall or cut. */
export async function startProxy(sandbox: Sandbox, name: string, upstreamPort: number) {
  const files = await makeCertificate(sandbox, name);
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer({ cert: readFileSync(files.certificate), key: readFileSync(files.key) }, (client) => {
    if (isCut) return void client.destroy();
    const upstream = connect(upstreamPort, "127.0.0.1");
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      sockets.add(from);
      from.on("data", (data: Buffer) => to.write(data));
      from.on("error", () => undefined).on("close", () => (sockets.delete(from), to.end()));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    isCut = true;
    sockets.forEach((socket) => socket.destroy());
  };
  sandbox.onClose(() => (cut(), server.close()));
  return {
    url: `https://${name}:${(server.address() as AddressInfo).port}/`,
    cut,
    /** What is sent on open connections waits on its way, and new ones fail. */
    stall() {
      isCut = true;
      sockets.forEach((socket) => socket.pause());
    },
    mend() {
      isCut = false;
      sockets.forEach((socket) => socket.resume());
    },
  };
}
