import { join } from "node:path";
import type { VoiceStatus } from "../../ui/src/api/generated";
import type { Inbox } from "./inbox";
import type { Program } from "./program";
import type { Sandbox } from "./sandbox";
import { saveSound, synthesise, withNoise } from "./speech";
import { until } from "./wait";

const SHORTCUT = "ctrl+alt+shift+space";
const CLEAREST = ["rms", "awb", "kal16", "slt"];
const QUIET_ROOM_DECIBELS = 45;

const asksBack = ({ said }: VoiceStatus) => said?.endsWith("Did I get that right?") ?? false;

/** A private PulseAudio with a virtual microphone and loudspeaker. What the sandbox starts next uses them. */
export class SoundServer {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly server: Program,
  ) {}

  static async start(sandbox: Sandbox): Promise<SoundServer> {
    const socket = join(sandbox.folder, "pulse");
    const script = sandbox.write(
      "pulse.pa",
      `load-module module-native-protocol-unix socket=${socket} auth-anonymous=1
       load-module module-null-sink sink_name=loudspeaker norewinds=1
       load-module module-null-sink sink_name=mouth norewinds=1
       set-default-sink loudspeaker
       set-default-source mouth.monitor\n`,
    );
    sandbox.write("home/.asoundrc", "pcm.!default { type pulse }\nctl.!default { type pulse }\n");
    const server = sandbox.start("pulseaudio", [
      "-n",
      "--file",
      script,
      "--exit-idle-time=-1",
      "--disable-shm",
      "--use-pid-file=no",
    ]);
    sandbox.env.PULSE_SERVER = `unix:${socket}`;
    await until("the sound server", async () => (await sandbox.run("pactl", ["info"])).includes("mouth.monitor"));
    return new SoundServer(sandbox, server);
  }

  async stop(): Promise<void> {
    await this.server.stop();
  }

  /** In the foreground, so that it ends with the sandbox. */
  async startSpeechDispatcher(): Promise<void> {
    const socket = join(this.sandbox.folder, "speechd");
    const where = ["--communication-method", "unix_socket", "--socket-path", socket];
    this.sandbox.start("speech-dispatcher", ["--run-single", "--timeout", "0", ...where]);
    Object.assign(this.sandbox.env, { SPEECHD_ADDRESS: `unix_socket:${socket}`, SPEECHD_CMD: "/bin/false" });
    await until("the speech dispatcher", () => this.sandbox.run("spd-say", ["--list-output-modules"]));
  }

  async isRecording(): Promise<boolean> {
    return (await this.sandbox.run("pactl", ["list", "short", "source-outputs"])) !== "";
  }

  /** Resolves once something other than silence has come out of the loudspeaker. */
  async hearsTheLoudspeaker(): Promise<void> {
    const listen = "parec --device=loudspeaker.monitor --latency-msec=50 | tr -d '\\0' | head -c 2000 | wc -c";
    await this.sandbox.start("sh", ["-c", listen]).printed(/^2000$/m);
  }

  /** Once the microphone is open, speaks into it. */
  async speak(text: string, voice: string): Promise<void> {
    const file = saveSound(this.sandbox, withNoise(await synthesise(this.sandbox, text, voice), QUIET_ROOM_DECIBELS));
    await until("the microphone to open", () => this.isRecording());
    await this.sandbox.run("paplay", ["--device=mouth", file]);
  }
}

/** Someone who holds the global shortcut, and speaks. */
export class Talker {
  constructor(
    private readonly inbox: Inbox,
    readonly sound: SoundServer,
  ) {}

  status() {
    return this.inbox.run("voice.status", {});
  }

  phaseIs(...phases: string[]) {
    return until(`voice to be ${phases.join(" or ")}`, async () => {
      const status = await this.status();
      return phases.includes(status.phase) && status;
    });
  }

  async press(): Promise<void> {
    await this.inbox.sandbox.run("xdotool", ["keydown", SHORTCUT]);
  }

  async release(): Promise<void> {
    await this.inbox.sandbox.run("xdotool", ["keyup", SHORTCUT]);
  }

  /** Resolves when Sayso has begun to reply. */
  async begin(text: string, voice: string) {
    await this.press();
    await this.sound.speak(text, voice);
    await this.release();
    return this.phaseIs("speaking", "idle");
  }

  /** Resolves when Sayso has finished its reply. */
  async say(text: string, voice: string) {
    await this.begin(text, voice);
    return this.phaseIs("idle");
  }

  /** Says it until Sayso has understood it, as a person would, since whisper-tiny mishears now and then. */
  async dictate(text: string, understood: RegExp, voice = "rms"): Promise<VoiceStatus> {
    const attempts = [];
    for (const speaker of [voice, ...CLEAREST]) {
      const status = await this.say(text, speaker);
      if (understood.test(status.understood ?? "")) return status;
      attempts.push(status);
      if (asksBack(status)) await this.dictate("No, that is wrong.", /^No$/);
    }
    throw new Error(`Sayso never understood “${text}”: ${JSON.stringify(attempts)}`);
  }

  /** As `dictate`, with a yes if Sayso then asks whether it has heard right. */
  async tell(text: string, understood: RegExp, voice?: string): Promise<VoiceStatus> {
    const status = await this.dictate(text, understood, voice);
    return asksBack(status) ? this.agree() : status;
  }

  agree(): Promise<VoiceStatus> {
    return this.dictate("Yes.", /^Yes$/);
  }

  askWhatIsWaiting(voice?: string): Promise<VoiceStatus> {
    return this.dictate("What's waiting?", /^What is waiting$/, voice);
  }
}
