import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Sandbox } from "./sandbox";

/** A release feed on loopback. A test may change what it answers. */
export async function startFeed(sandbox: Sandbox, body: unknown) {
  const feed = { url: "", reads: 0, status: 200, body };
  const server = createServer((_, response) => {
    feed.reads += 1;
    response.writeHead(feed.status, { location: "/elsewhere" }).end(JSON.stringify(feed.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.onClose(() => server.close());
  feed.url = `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/releases`;
  return feed;
}
