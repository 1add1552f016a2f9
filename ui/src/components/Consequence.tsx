import { Info } from "lucide-react";
import { AgentText } from "../text/AgentText";

export function Consequence({ text }: { text: string | null | undefined }) {
  if (!text) return null;
  return (
    <span>
      <Info />
      <AgentText text={text} line />
    </span>
  );
}
