import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./components/controls.css";
import "./components/overlays.css";
import type { SettingsView } from "./api/generated";
import { onPhone } from "./api/place";
import { transport } from "./api/transport";
import { lastLanguage, resolveLanguage, setLanguage } from "./i18n/language";

async function chosenLanguage() {
  if (onPhone) return lastLanguage();
  const outcome = await transport.invoke("settings.get", {}).catch(() => null);
  return outcome?.status === "executed" ? (outcome.result as SettingsView).values["appearance.language"] : undefined;
}

void chosenLanguage().then(async (chosen) => {
  setLanguage(resolveLanguage(chosen));
  const { start } = await ("saysoOverlay" in window ? import("./voice/overlay") : import("./app/start"));
  await start();
});
