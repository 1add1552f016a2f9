import { Check, CircleDashed, type LucideIcon, Minus } from "lucide-react";
import type { Ability, AbilityKind, Support } from "../api/generated";
import { AgentText } from "../text/AgentText";

const KINDS: Record<AbilityKind, string> = {
  permissions: "Allow and deny",
  questions: "Answer questions",
  plans: "Approve plans",
  deny_note: "Deny with a note",
  prompt_stays: "Terminal prompt stays",
  follow_up: "Send a follow-up",
  stop: "Stop a turn",
  transcript: "Transcript",
  jump: "Jump to terminal",
  resume: "Resume",
};

const SUPPORT: Record<Support, { word: string; Icon: LucideIcon }> = {
  yes: { word: "Yes", Icon: Check },
  limited: { word: "Limited", Icon: CircleDashed },
  no: { word: "No", Icon: Minus },
};

export function Abilities({ abilities }: { abilities: Ability[] }) {
  return (
    <dl className="findings">
      {abilities.map(({ kind, support, note }) => {
        const { word, Icon } = SUPPORT[support];
        return (
          <div key={kind}>
            <dt>{KINDS[kind]}</dt>
            <dd className={`verdict ${support}`}>
              <Icon /> {word}
            </dd>
            <dd>{note && <AgentText className="block muted" text={note} />}</dd>
          </div>
        );
      })}
    </dl>
  );
}
