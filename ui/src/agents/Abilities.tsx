import { Check, CircleDashed, type LucideIcon, Minus } from "lucide-react";
import type { Ability, AbilityKind, Support } from "../api/generated";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";

const KINDS: Record<AbilityKind, string> = {
  permissions: t("Allow and deny"),
  questions: t("Answer questions"),
  plans: t("Approve plans"),
  deny_note: t("Deny with a note"),
  prompt_stays: t("Terminal prompt stays"),
  follow_up: t("Send a follow-up"),
  stop: t("Stop a turn"),
  transcript: t("Transcript"),
  jump: t("Jump to terminal"),
  resume: t("Resume"),
};

const SUPPORT: Record<Support, { word: string; Icon: LucideIcon }> = {
  yes: { word: t("ability|Yes"), Icon: Check },
  limited: { word: t("Limited"), Icon: CircleDashed },
  no: { word: t("ability|No"), Icon: Minus },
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
