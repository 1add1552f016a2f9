import { CircleAlert, Ellipsis, Mic, MicOff, Volume2, X } from "lucide-react";
import type { ReactNode } from "react";
import type { VoiceStatus } from "../api/generated";
import { act } from "../app/toasts";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import "./voice.css";

const PHASES = {
  idle: { label: t("Microphone off"), icon: <MicOff /> },
  listening: { label: t("Listening"), icon: <Mic /> },
  thinking: { label: t("Thinking"), icon: <Ellipsis /> },
  speaking: { label: t("Speaking"), icon: <Volume2 /> },
};

export const isUnderway = ({ phase, heard, said, problem }: VoiceStatus) =>
  phase !== "idle" || [heard, said, problem].some((text) => text !== null);

function Line({ name, text }: { name: string; text: string | null }) {
  if (text === null) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <AgentText text={text} />
      </dd>
    </div>
  );
}

/** Whether the microphone is open, and the last turn. `children` stand in for the turn. */
export function Conversation({ status, children }: { status: VoiceStatus; children?: ReactNode }) {
  const { phase, heard, understood, said, problem } = status;
  const hasTurn = heard !== null || said !== null;
  return (
    <section className={`voice-bar ${phase}`} aria-label={t("Conversation")}>
      <p className="voice-phase" role="status">
        {problem === null || children ? PHASES[phase].icon : <CircleAlert className="risk-high" />}
        <span>{PHASES[phase].label}</span>
      </p>
      <div className="voice-turn" tabIndex={0}>
        {children ?? (
          <>
            {problem !== null && <ErrorLine text={problem} />}
            {hasTurn && (
              <dl>
                <Line name={t("Heard")} text={heard} />
                <Line name={t("Understood")} text={heard === null ? null : (understood ?? t("Nothing"))} />
                <Line name="Sayso" text={said} />
              </dl>
            )}
            {!hasTurn && problem === null && <p className="muted">{t("Say “What’s waiting?”, and let go.")}</p>}
          </>
        )}
      </div>
      <button
        className="icon-button"
        aria-label={t("End the conversation")}
        onClick={() => void act("voice.cancel", {})}
      >
        <X />
      </button>
    </section>
  );
}
