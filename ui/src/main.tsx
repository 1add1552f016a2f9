import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./components/controls.css";
import "./components/overlays.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { applyChange } from "./api/reads";
import { transport } from "./api/transport";
import { App } from "./app/App";
import { goTo } from "./app/destination";
import { toastFailure } from "./app/toasts";

function render() {
  const root = document.getElementById("root");
  if (!root) throw new Error("index.html has no #root");
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}

// Listening starts before the first read, so no change can fall between the two.
void Promise.all([transport.onChange(applyChange), transport.onDestination(goTo)])
  .catch(toastFailure)
  .finally(render);
