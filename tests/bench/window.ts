import { App, decisionOf, Desktop, FakeSession, Inbox, paths, type Sandbox } from "../harness";
import { median, type Measurement } from "./measurement";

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
export async function timeToRow(sandbox: Sandbox): Promise<Measurement> {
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
  return { value: median(times), detail: `slowest ${Math.max(...times)} ms, ${REQUESTS} requests` };
}
