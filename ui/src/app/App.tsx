import { QueryClientProvider } from "@tanstack/react-query";
import { onPhone } from "../api/place";
import { queryClient, useRead } from "../api/reads";
import { WhileAway } from "../away/WhileAway";
import { Boundary } from "../components/Boundary";
import { Dialog } from "../components/Dialog";
import { Problem } from "../components/States";
import { t } from "../i18n/t";
import { ScreenKeys, ShortcutList } from "../keys/ShortcutList";
import { useKeys } from "../keys/useKeys";
import { SessionDialogs } from "../sessions/SessionDialogs";
import { VoiceBar } from "../voice/VoiceBar";
import { useLanguage } from "./language";
import { navigate, overlay, route } from "./navigation";
import { Palette } from "./Palette";
import { SCREENS } from "./screens";
import { Sidebar } from "./Sidebar";
import { useTheme } from "./theme";
import { ToastList } from "./ToastList";
import "./app.css";

export function App() {
  return (
    <QueryClientProvider client={queryClient}>
      <ScreenKeys value={SCREENS}>
        <Shell />
        {!onPhone && <VoiceBar />}
      </ScreenKeys>
    </QueryClientProvider>
  );
}

function Shell() {
  const { screen, params, visit } = route.useValue();
  const shown = overlay.useValue();
  const View = SCREENS.find(({ id }) => id === screen)?.View;
  const close = () => overlay.set(null);
  const hasPhones = Boolean(useRead("settings.get", {}).data?.values["phone.listen"]);
  useTheme();
  useLanguage();
  useKeys({
    ...Object.fromEntries(SCREENS.map(({ id, keys }) => [keys, () => navigate(id)])),
    "mod+k": () => overlay.set("palette"),
    "?": () => overlay.set("shortcuts"),
  });
  return (
    <div className="app">
      <Sidebar current={screen} />
      <main>
        <Boundary
          key={visit}
          fallback={(error) => <Problem title={t("This screen broke")} error={error} retry={() => navigate(screen)} />}
        >
          {View && <View params={params} />}
        </Boundary>
      </main>
      {shown === "palette" && <Palette onClose={close} />}
      {shown === "shortcuts" && (
        <Dialog title={t("Keyboard shortcuts")} wide onClose={close}>
          <ShortcutList />
        </Dialog>
      )}
      <SessionDialogs />
      {hasPhones && !onPhone && <WhileAway />}
      <ToastList />
    </div>
  );
}
