// Several computers on one network, each in a network namespace of its own. None of them reaches anything else.

import { Inbox } from "./inbox";
import type { Program } from "./program";
import { Sandbox } from "./sandbox";
import { until } from "./wait";

const HUB = "10.77.0.1";
export const RELAY = `http://${HUB}:3340/`;
const HOLD = ["sh", "-c", "echo ready; exec sleep infinity"];

const enter = ({ pid }: Program) => ["nsenter", `--target=${String(pid)}`, "--user", "--net", "--preserve-credentials"];

export class Lan {
  private computers = 0;

  private constructor(
    readonly sandbox: Sandbox,
    private readonly hub: Program,
    readonly isRelayed: boolean,
    private readonly binary?: string,
  ) {}

  /** With a relay, the computers reach it and not each other. */
  static async start(
    sandbox: Sandbox,
    { relayed = false, binary }: { relayed?: boolean; binary?: string } = {},
  ): Promise<Lan> {
    const hub = sandbox.start("unshare", ["--map-root-user", "--net", ...HOLD]);
    await hub.printed(/ready/);
    const lan = new Lan(sandbox, hub, relayed, binary);
    await lan.ip(
      hub,
      "link set lo up",
      "link add name lan up type bridge mcast_snooping 0",
      `address add ${HUB}/24 dev lan`,
    );
    if (relayed) await lan.startRelay();
    return lan;
  }

  /** A computer with linking on, and no inbox running yet. It gets a sandbox of its own unless it is given one. */
  async add(name: string, sandbox = this.another()): Promise<Computer> {
    const [number, [nsenter = "", ...into]] = [++this.computers + 1, enter(this.hub)];
    const holder = this.sandbox.start(nsenter, [...into, "unshare", "--net", ...HOLD]);
    await holder.printed(/ready/);
    const port = `port${number}`;
    await this.ip(this.hub, `link add name ${port} type veth peer name eth0 netns ${String(holder.pid)}`);
    await this.ip(
      holder,
      "link set lo up",
      `address add 10.77.0.${number}/24 dev eth0`,
      "link set eth0 up",
      `route add default via ${HUB}`,
    );
    const isolation = this.isRelayed ? [`link set ${port} type bridge_slave isolated on`] : [];
    const plug = (isIn: boolean) =>
      isIn
        ? this.ip(this.hub, `link set ${port} master lan up`, ...isolation)
        : this.ip(this.hub, `link set ${port} nomaster`);
    await plug(true);
    sandbox.network = enter(holder);
    return new Computer(sandbox, name, this.isRelayed ? RELAY : "none", plug, this.binary);
  }

  /** A computer that runs `sayso serve`. */
  async serving(name: string, sandbox?: Sandbox): Promise<Computer> {
    const computer = await this.add(name, sandbox);
    await computer.boot();
    await computer.switchLinkingOn();
    return computer;
  }

  private another(): Sandbox {
    const sandbox = new Sandbox();
    this.sandbox.onClose(() => sandbox.close());
    this.sandbox.onFailure(`computer-${this.computers + 1}`, (folder) => sandbox.saveEvidence(folder));
    return sandbox;
  }

  private async ip(within: Program, ...commands: string[]): Promise<void> {
    const [nsenter = "", ...into] = enter(within);
    await this.sandbox.run(nsenter, [...into, "ip", "-batch", "-"], { input: commands.join("\n") + "\n" });
  }

  private async startRelay(): Promise<void> {
    const config = this.sandbox.write("relay.toml", `http_bind_addr = "${HUB}:3340"\nenable_metrics = false\n`);
    const [nsenter = "", ...into] = enter(this.hub);
    this.sandbox.start(nsenter, [...into, "iroh-relay", "--dev", "--config-path", config]);
    await until("the relay to listen", async () =>
      (await this.sandbox.run(nsenter, [...into, "ss", "-ltn"])).includes(":3340"),
    );
  }
}

export class Computer extends Inbox {
  server?: Program;

  constructor(
    sandbox: Sandbox,
    readonly name: string,
    private readonly relay: string,
    /** Unplugged, its packets vanish, and it is told nothing. */
    readonly plug: (isIn: boolean) => Promise<void>,
    binary?: string,
  ) {
    super(sandbox, binary);
  }

  async boot(): Promise<void> {
    this.server = await this.serve();
  }

  async switchLinkingOn(): Promise<void> {
    const settings = {
      "secrets.store": "file",
      "link.relay": this.relay,
      "link.name": this.name,
      "link.enabled": "true",
    };
    for (const [key, value] of Object.entries(settings)) await this.cli("config", "set", key, value);
  }

  async linkCode(): Promise<string> {
    return (await this.json<{ code: string }>("link")).code;
  }

  async friendCode(): Promise<string> {
    return (await this.json<{ code: string }>("friends", "code")).code;
  }

  /** Gains the other's requests. */
  async link(other: Computer): Promise<void> {
    await this.cli("link", await other.linkCode());
  }

  async befriend(other: Computer): Promise<void> {
    await this.cli("friends", "add", await other.friendCode());
    await other.knows(this, "received");
    await other.cli("friends", "accept", this.name);
    await this.knows(other, "friend");
  }

  /** Waits until the other has this status here. Null is none. */
  async knows({ name }: Computer, status: string | null): Promise<void> {
    await until(`${name} to be ${String(status)} for ${this.name}`, async () => {
      const friends = await this.run("friend.list", {});
      return (friends.find((friend) => friend.name === name)?.status ?? null) === status;
    });
  }

  async isTold(title: string): Promise<void> {
    await until(`${this.name} to be told “${title}”`, async () =>
      (await this.notices()).some((one) => one.title.includes(title)),
    );
  }

  async isEmpty(): Promise<void> {
    await until(`the inbox of ${this.name} to be empty`, async () => (await this.requests()).length === 0);
  }
}
