import { Info } from "lucide-react";
import type { Choice } from "../api/generated";
import { t } from "../i18n/t";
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

/** A line of its own for a choice that is not the primary one, so it names the choice. */
export function ChoiceConsequence({ choice }: { choice: Choice | undefined }) {
  if (!choice?.consequence) return null;
  return (
    <p className="hints">
      <Consequence text={t("{choice}: {consequence}", { choice: choice.label, consequence: choice.consequence })} />
    </p>
  );
}
