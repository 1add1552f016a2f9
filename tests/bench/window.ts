import { App, decisionOf, Desktop, FakeSession, Inbox, paths, Sandbox, until, type Window } from "../harness";
import { TITLE } from "../harness/window";
import { Core } from "./core";
import { ensure, largeOverSmall, median, type Figure } from "./measurement";
import { BusySession } from "./traffic";

const REQUESTS = 21;

/** Resolves to the time at which a frame with the row in it has been drawn. */
const WATCH = `
  const [command] = arguments;
  window.rowDrawnAt = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (![...document.querySelectorAll("li")].some((row) => row.textContent.includes(command))) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });`;

/** The median time from starting a hook until the open window has drawn its row. */
export async function timeToRow(sandbox: Sandbox): Promise<Figure[]> {
  const window = await (await App.start(await Desktop.start(sandbox))).window();
  const inbox = new Inbox(sandbox, paths.releaseSayso);
  const session = new FakeSession(inbox);
  const times: number[] = [];
  for (let number = 0; number < REQUESTS; number++) {
    const command = `touch file-${number}.txt`;
    await window.evaluate(WATCH, command);
    const began = Date.now();
    const hook = session.askToRun(command);
    times.push((await window.evaluate<number>("return window.rowDrawnAt")) - began);

    await inbox.cli("reply", "n", (await inbox.asked(command)).id);
    await decisionOf(hook);
    await window.stopsShowing("wants to run a command");
  }
  const detail = `The slowest took ${Math.max(...times)} ms`;
  return [
    { name: "From a hook's start to its row in the window", value: median(times), unit: "ms", target: 200, detail },
  ];
}

/**
 * The mean time of some steps. Each starts with a frame and ends when that is drawn, since waiting for the next frame
 * would hide the work. A step that changes nothing is an error.
 */
const timed = (step: string, observed: string) => `
  const list = document.querySelector(".rows");
  const steps = 8;
  return (async () => {
    let total = 0;
    for (let count = 0; count < steps; count++) {
      await new Promise((rested) => setTimeout(rested, 30));
      await new Promise(requestAnimationFrame);
      const before = ${observed};
      const began = performance.now();
      ${step}
      await new Promise((drawn) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = drawn;
        port2.postMessage(null);
      });
      total += performance.now() - began;
      if (before === ${observed}) throw new Error("The list did not respond");
    }
    return total / steps;
  })();`;

/** A row at a time, turning at either end. */
const SCROLL = timed(
  `if (list.scrollTop < 1) window.direction = 1;
   if (list.scrollTop + list.clientHeight > list.scrollHeight - 1) window.direction = -1;
   list.scrollTop += 54 * window.direction;
   list.dispatchEvent(new Event("scroll"));`,
  "list.scrollTop",
);

const SELECTED = `list.querySelector("[aria-current=true]").parentElement`;
const KEY = timed(
  `const [position, size] = ["aria-posinset", "aria-setsize"].map((name) => Number(${SELECTED}.getAttribute(name)));
   if (position === 2) window.key = "j";
   if (position === size) window.key = "k";
   document.body.dispatchEvent(new KeyboardEvent("keydown", { key: window.key, bubbles: true }));`,
  `${SELECTED}.getAttribute("aria-posinset")`,
);

async function windowWith(sandbox: Sandbox, requests: number): Promise<Window> {
  const desktop = await Desktop.start(sandbox);
  const app = await App.start(desktop, ["--background"]);
  for (let number = 0; number < requests; number += 10) {
    const session = new BusySession(sandbox, Core.of(sandbox));
    for (let own = number; own < number + 10; own++) {
      ensure((await session.ask("Bash", { command: `touch file-${own}.txt` })).waits, "A request did not stay open");
    }
  }
  await app.chooseInTray("Open Sayso");
  const window = await app.window();
  // In a taller window, ten rows would not scroll.
  await sandbox.run("wmctrl", ["-i", "-r", await desktop.window(TITLE), "-e", "0,0,0,1280,520"]);
  const isReady = `const list = document.querySelector(".rows");
    return innerHeight <= 520 && list.querySelector("li").getAttribute("aria-setsize") === "${requests + 1}"`;
  await until(`a list of ${requests} requests`, () => window.evaluate<boolean>(isReady));
  return window;
}

/** The window with 1,000 open requests, against one with 10. */
export async function manyOpenRequests(sandbox: Sandbox): Promise<Figure[]> {
  const second = new Sandbox();
  sandbox.onClose(() => second.close());
  const windows = [await windowWith(sandbox, 10), await windowWith(second, 1_000)] as const;
  const compare = async (name: string, script: string): Promise<Figure> => {
    const ratio = await largeOverSmall(windows, 15, (window) => window.evaluate<number>(script));
    return { name: `1,000 open requests: ${name}`, target: 2, ...ratio };
  };
  return [await compare("a key moves the selection", KEY), await compare("the list scrolls", SCROLL)];
}
