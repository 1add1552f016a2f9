import { useState } from "react";
import { AgentName } from "../agents/AgentName";
import { agentOf } from "../agents/askers";
import type { Session } from "../api/generated";
import { useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { DetailHeader } from "../components/Detail";
import { Dialog } from "../components/Dialog";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { keyName, useKeys } from "../keys/useKeys";
import { isUnreachable, LEVELS, placeOf } from "../linking/machines";
import { ShareButton } from "../linking/Sharing";
import { AgentText } from "../text/AgentText";
import { Path } from "../text/Path";
import { describeMode, sessionTitle, STATUSES } from "../text/words";
import { MessageBox } from "./MessageBox";
import { JumpLink, LogsButton, ResumeButton, StopButton } from "./SessionButtons";
import { Transcript } from "./Transcript";

export function SessionDetail({ sessionKey, request }: { sessionKey: string; request?: string }) {
  const read = useRead("session.get", { session_id: sessionKey });
  const [renaming, setRenaming] = useState(false);
  const session = read.data;
  const share = session?.machine?.share;
  useKeys({ r: share ? undefined : () => setRenaming(true) });
  if (!session) return <Unread read={read} what={t("the session")} />;

  const mode = session.mode ? describeMode(session.agent, session.mode) : null;
  return (
    <>
      <DetailHeader path={[placeOf(session.machine, session.project), sessionTitle(session)]}>
        {!session.sample && !share && <JumpLink sessionKey={session.key} />}
      </DetailHeader>
      <div className="session-facts">
        <div>
          <p className="dotted">
            <span className="strong">{STATUSES[session.status]}</span>
            <AgentName of={agentOf(session)} />
            {isUnreachable(session.machine) && <span className="risk-medium">{t("Unreachable")}</span>}
            {share && <span>{t("Shared with you: {level}", { level: LEVELS[share].label })}</span>}
            {session.unattended && <span>{t("No terminal")}</span>}
            {session.cwd && <Path path={session.cwd} />}
            {session.branch && <AgentText className="code" text={session.branch} line />}
          </p>
          {mode && (
            <p className="muted">
              <AgentText text={mode.meaning ? t("{name} mode: {meaning}", mode) : t("{name} mode", mode)} line />
            </p>
          )}
        </div>
        {!share && (
          <div className="buttons">
            <ShareButton session={session} />
            <Button label={t("Rename")} keys="r" onClick={() => setRenaming(true)} />
            <LogsButton sessionKey={session.key} />
            {session.status === "ended" ? (
              <ResumeButton sessionKey={session.key} />
            ) : (
              session.status !== "idle" && <StopButton session={session} />
            )}
          </div>
        )}
      </div>
      <Transcript sessionKey={sessionKey} wanted={request} isAFriends={Boolean(share)} />
      <MessageBox session={session} />
      {renaming && <Rename session={session} onClose={() => setRenaming(false)} />}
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
      title={t("Rename this session")}
      onClose={onClose}
      buttons={
        <>
          <Button label={t("Cancel")} onClick={onClose} />
          <Button label={t("Save")} tone="primary" unavailable={!title.trim()} onClick={() => void save()} />
        </>
      }
    >
      <input
        type="text"
        aria-label={t("Title")}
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
