import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { decrypt } from "http_ece";
import type { PushMessage } from "../../ui/src/api/generated";
import type { Sandbox } from "./sandbox";
import { matches, until } from "./wait";

export interface Push {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  message: PushMessage;
  /** The key that signed it. */
  key: string;
  status: number;
  at: number;
}

/** A Web Push service on loopback, with one device's keys. It decrypts with the `http_ece` package. */
export class PushService {
  readonly pushes: Push[] = [];
  /** What it answers next, in turn. After these it accepts. */
  readonly refusals: { status: number; headers?: Record<string, string> }[] = [];
  private readonly privateKey = createECDH("prime256v1");
  private readonly authSecret = randomBytes(16);
  readonly keys = {
    p256dh: this.privateKey.generateKeys().toString("base64url"),
    auth: this.authSecret.toString("base64url"),
  };
  private readonly server = createServer((request, response) => {
    void buffer(request).then((body) => {
      const { url: path = "", headers } = request;
      const { privateKey, authSecret } = this;
      const plain = decrypt(body, { version: "aes128gcm", privateKey, authSecret });
      const message = JSON.parse(plain.toString()) as PushMessage;
      const reply = this.refusals.shift() ?? { status: 201 };
      this.pushes.push({
        path,
        headers,
        body,
        message,
        key: this.signer(headers),
        status: reply.status,
        at: Date.now(),
      });
      response.writeHead(reply.status, reply.headers).end();
    });
  });

  static async start(sandbox: Sandbox): Promise<PushService> {
    const service = new PushService();
    await once(service.server.listen(0, "127.0.0.1"), "listening");
    sandbox.onClose(() => service.server.close().closeAllConnections());
    return service;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  accepted(wanted: string | RegExp): Promise<Push> {
    return until(`a push with ${String(wanted)}`, () =>
      this.pushes.find(({ status, message }) => status === 201 && matches(`${message.title}\n${message.body}`, wanted)),
    );
  }

  /** Throws unless the token is as RFC 8292 demands. */
  private signer({ authorization = "" }: IncomingHttpHeaders): string {
    const [, head = "", claims = "", signature = "", k = ""] =
      /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(authorization) ?? [];
    const bytes = (text: string) => Buffer.from(text, "base64url");
    const [x, y] = [bytes(k).subarray(1, 33), bytes(k).subarray(33)].map((part) => part.toString("base64url"));
    const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
    const { aud, exp, sub } = JSON.parse(bytes(claims).toString()) as { aud: string; exp: number; sub: string };
    const hoursLeft = (exp - Date.now() / 1000) / 3600;
    const isSigned = verify(
      "sha256",
      Buffer.from(`${head}.${claims}`),
      { key, dsaEncoding: "ieee-p1363" },
      bytes(signature),
    );
    if (isSigned && aud === this.url && hoursLeft > 0 && hoursLeft <= 24 && /^(mailto|https):/.test(sub)) return k;
    throw new Error(`The VAPID token is wrong: ${authorization}`);
  }
}
