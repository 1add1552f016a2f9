import { QueryClientProvider } from "@tanstack/react-query";
import { useEffect } from "react";
import { queryClient, useRead } from "../api/reads";
import { App } from "../app/App";
import { pane } from "../app/navigation";
import { followSystemTheme } from "../app/theme";
import { ToastList } from "../app/ToastList";
import { Problem } from "../components/States";
import { fromCore } from "../i18n/core";
import { t } from "../i18n/t";
import { connect, standing } from "./connection";
import { PairScreen } from "./PairScreen";
import { forgetPush, keepPushAlive, tidyNotifications } from "./push";

/** The app once the inbox has answered, and until then the way to it. */
export function PhoneApp() {
  const { status, wasOnline } = standing.useValue();
  useEffect(() => {
    if (status === "online") keepPushAlive();
    if (status !== "unpaired") return;
    queryClient.clear();
    forgetPush().catch(console.warn);
  }, [status]);
  if (!wasOnline) return <Threshold />;
  return (
    <QueryClientProvider client={queryClient}>
      {status === "offline" && (
        <p className="offline" role="alert">
          {t("Not connected. What you see may be out of date.")}
        </p>
      )}
      <App />
      <Housekeeping />
    </QueryClientProvider>
  );
}

function Threshold() {
  const { status, problem } = standing.useValue();
  useEffect(followSystemTheme, []);
  const why = problem ? fromCore(problem.message) : t("Check that its computer is awake and on your network.");
  return (
    <div className="app">
      <main className="threshold">
        <h1 className="visually-hidden">Sayso</h1>
        {status === "unpaired" && <PairScreen />}
        {status === "offline" && <Problem title={t("Cannot reach the inbox")} error={new Error(why)} retry={connect} />}
        {status === "connecting" && (
          <div className="state loading" role="status">
            {t("Connecting…")}
          </div>
        )}
      </main>
      <ToastList />
    </div>
  );
}

function Housekeeping() {
  const { data, dataUpdatedAt } = useRead("inbox.get", {});
  useEffect(() => {
    const openIds = data?.requests.map(({ id }) => id);
    if (openIds) tidyNotifications({ openIds, readAt: dataUpdatedAt }).catch(console.warn);
  }, [data, dataUpdatedAt]);

  // The phone's own Back leads from an item to its list.
  const isInDetail = pane.useValue() === "detail";
  useEffect(() => {
    if (!isInDetail) return;
    if (history.state !== "detail") history.pushState("detail", "");
    const back = () => location.hash || pane.set("list");
    window.addEventListener("popstate", back);
    return () => window.removeEventListener("popstate", back);
  }, [isInDetail]);
  return null;
}
