import { useEffect } from "react";
import { useRead } from "../api/reads";
import { navigate, route } from "../app/navigation";
import { Conversation, isUnderway } from "./Conversation";
import { ModelDownload } from "./ModelDownload";

/** Below every screen, where it covers nothing. */
export function VoiceBar() {
  const status = useRead("voice.status", {}).data;
  const request = status?.request_id;
  const isListening = status?.phase === "listening";
  // The inbox must not show one request while the answer is for another.
  useEffect(() => {
    if (request && route.get().screen === "inbox") navigate("inbox", { request });
  }, [request, isListening]);
  if (!status || !isUnderway(status)) return null;
  const needsModel = !status.model.is_ready && status.model.name !== null;
  return <Conversation status={status}>{needsModel ? <ModelDownload model={status.model} /> : undefined}</Conversation>;
}
