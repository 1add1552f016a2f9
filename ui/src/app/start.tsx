import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { onPhone } from "../api/place";
import { applyChange } from "../api/reads";
import { transport } from "../api/transport";
import { App } from "./App";
import { goTo } from "./destination";
import { toastFailure } from "./toasts";
// Last, since it overrides the screens' own rules.
import "../styles/narrow.css";

export async function start() {
  // Listening starts before the first read, so no change can fall between the two.
  await Promise.all([transport.onChange(applyChange), transport.onDestination(goTo)]).catch(toastFailure);
  const root = document.getElementById("root");
  if (!root) throw new Error("index.html has no #root");
  const app = onPhone ? (await import("../phone/start")).startPhone() : <App />;
  createRoot(root).render(<StrictMode>{app}</StrictMode>);
}
