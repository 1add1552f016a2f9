import { AgentMark } from "../agents/AgentName";
import type { Session } from "../api/generated";
import { act } from "../app/toasts";
import { DetailBody, Headline } from "../components/Detail";
import { useArmed } from "../request/useArmed";
import { MessageBox } from "../sessions/MessageBox";
import { StopButton } from "../sessions/SessionButtons";
import { SessionFacts } from "../sessions/SessionFacts";
import { Age } from "../text/Age";
import { Markdown } from "../text/Markdown";
import { ClearButton, TranscriptButton } from "./ItemButtons";

export function TurnDetail({ session, deliberate }: { session: Session; deliberate: boolean }) {
  const armed = useArmed(deliberate);
  return (
    <>
      <DetailBody>
        <Headline title={`${session.agent_name} finished its turn`} mark={<AgentMark agent={session.agent} />}>
          <span>
            Waiting <Age since={session.turn_ended_at ?? session.last_seen_at} /> for your next prompt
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
          <StopButton session={session} />
          <ClearButton armed={armed} onClear={() => act("session.turn.dismiss", { session_id: session.key })} />
        </div>
      </footer>
    </>
  );
}
