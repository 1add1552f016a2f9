// The page of the strip that the shell shows above other programs. It is the conversation and nothing else.

import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { applyChange, queryClient, useRead } from "../api/reads";
import { transport } from "../api/transport";
import { useTheme } from "../app/theme";
import { Conversation } from "./Conversation";

function Overlay() {
  const status = useRead("voice.status", {}).data;
  useTheme();
  return <div className="overlay-page">{status && <Conversation status={status} />}</div>;
}

export async function start() {
  await transport.onChange(applyChange);
  const root = document.getElementById("root");
  if (!root) throw new Error("index.html has no #root");
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      <Overlay />
    </QueryClientProvider>,
  );
}
