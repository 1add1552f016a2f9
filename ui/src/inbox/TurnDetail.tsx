import { AgentMark } from "../agents/AgentName";
import type { Session } from "../api/generated";
import { act } from "../app/toasts";
import { DetailBody, Headline } from "../components/Detail";
import { Sentence } from "../i18n/Sentence";
import { t } from "../i18n/t";
import { useArmed } from "../request/useArmed";
import { MessageBox } from "../sessions/MessageBox";
import { SessionFacts } from "../sessions/SessionFacts";
import { Age } from "../text/Age";
import { Markdown } from "../text/Markdown";
import { ClearButton, TranscriptButton } from "./ItemButtons";

export function TurnDetail({ session, deliberate }: { session: Session; deliberate: boolean }) {
  const armed = useArmed(deliberate);
  return (
    <>
      <DetailBody>
        <Headline
          title={t("{agent} finished its turn", { agent: session.agent_name })}
          mark={<AgentMark agent={session.agent} />}
        >
          <span>
            <Sentence
              text={t("Waiting {age} for your next prompt")}
              parts={{ age: <Age since={session.turn_ended_at ?? session.last_seen_at} /> }}
            />
          </span>
        </Headline>
        {session.last_message && (
          <div className="quote">
            <Markdown text={session.last_message} />
          </div>
        )}
        <SessionFacts agent={session.agent} cwd={session.cwd} branch={session.branch} mode={session.mode} />
      </DetailBody>
      <footer className="action-bar">
        <MessageBox session={session} leaves />
        <div className="buttons">
          <TranscriptButton sessionKey={session.key} />

          <ClearButton armed={armed} onClear={() => act("session.turn.dismiss", { session_id: session.key })} />
        </div>
      </footer>
    </>
  );
}
