// Everything but `test`, which needs the test runner.

export { App } from "./app";
export { Cam } from "./cam";
export { Claude, DIALOG } from "./claude";
export { Codex, CODEX_DIALOG, escalated, patch } from "./codex";
export { Desktop } from "./desktop";
export { Device } from "./device";
export { Dunst } from "./dunst";
export { decisionOf, FakeSession, permissionRequest } from "./fake-session";
export { Gemini } from "./gemini";
export { Inbox } from "./inbox";
export { type Computer, Lan, RELAY } from "./lan";
export { bash, Model, tool } from "./model";
export { OpenCode } from "./opencode";
export { paths } from "./paths";
export { invite, Phone, servePhoneApp } from "./phone";
export { PushService } from "./push-service";
export { anotherInbox, draftOf, Relay, Side } from "./relay";
export { Sandbox } from "./sandbox";
export type { Terminal } from "./terminal";
export { until } from "./wait";
export type { Window } from "./window";
