import { useState } from "react";
import type { Session } from "../api/generated";
import { useRead } from "../api/reads";
import { act, toast } from "../app/toasts";
import { Button } from "../components/Button";
import { DetailHeader } from "../components/Detail";
import { Confirm, Dialog } from "../components/Dialog";
import { Unread } from "../components/States";
import { keyName, useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { describeMode, sessionTitle, STATUSES } from "../text/words";
import { MessageBox } from "./MessageBox";
import { Transcript } from "./Transcript";

export function SessionDetail({ sessionKey, request }: { sessionKey: string; request?: string }) {
  const read = useRead("session.get", { session_id: sessionKey });
  const [dialog, setDialog] = useState<"rename" | "stop" | null>(null);
  useKeys({ r: () => setDialog("rename") });
  const session = read.data;
  if (!session) return <Unread read={read} what="the session" />;

  const close = () => setDialog(null);
  const ended = session.status === "ended";
  const mode = session.mode ? describeMode(session.mode) : null;
  async function stop() {
    const stopped = await act("session.stop", { session_id: sessionKey });
    if (stopped) toast({ text: stopped.note });
  }
  return (
    <>
      <DetailHeader path={[session.project, sessionTitle(session)]}>
        <div className="buttons">
          <Button label="Rename" keys="r" onClick={() => setDialog("rename")} />
          <Button
            label="Stop"
            unavailable={ended}
            title={ended ? "This session has ended" : undefined}
            onClick={() => setDialog("stop")}
          />
        </div>
      </DetailHeader>
      <div className="session-facts">
        <p className="dotted">
          <span className="strong">{STATUSES[session.status]}</span>
          <span>{session.agent_name}</span>
          {session.unattended && <span>No terminal</span>}
          {mode && <AgentText text={`${mode.name} mode${mode.meaning && `: ${mode.meaning}`}`} line />}
        </p>
        <p className="dotted">
          {session.cwd && <AgentText className="code" text={session.cwd} line />}
          {session.branch && <AgentText className="code" text={session.branch} line />}
        </p>
      </div>
      <Transcript sessionKey={sessionKey} wanted={request} />
      <MessageBox session={session} />
      {dialog === "rename" && <Rename session={session} onClose={close} />}
      {dialog === "stop" && (
        <Confirm title="Stop this session?" label="Stop session" onConfirm={() => void stop()} onClose={close}>
          <AgentText
            text={`${session.agent_name} ends its turn in “${sessionTitle(session)}”, and waits for its next prompt.`}
            line
          />
        </Confirm>
      )}
    </>
  );
}

function Rename({ session, onClose }: { session: Session; onClose: () => void }) {
  const [title, setTitle] = useState(session.title ?? "");
  async function save() {
    if (title.trim() && (await act("session.title.set", { session_id: session.key, title }))) onClose();
  }
  return (
    <Dialog
      title="Rename this session"
      onClose={onClose}
      buttons={
        <>
          <Button label="Cancel" onClick={onClose} />
          <Button label="Save" tone="primary" unavailable={!title.trim()} onClick={() => void save()} />
        </>
      }
    >
      <input
        type="text"
        aria-label="Title"
        autoFocus
        value={title}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTitle(event.target.value)}
        onKeyDown={(event) => {
          if (keyName(event.nativeEvent) === "enter") void save();
        }}
      />
    </Dialog>
  );
}
