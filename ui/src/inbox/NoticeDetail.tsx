import { AgentName } from "../agents/AgentName";
import { sourceOf } from "../agents/askers";
import { RepairButton } from "../agents/RepairButton";
import type { Notice } from "../api/generated";
import { onPhone } from "../api/place";
import { navigate } from "../app/navigation";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { copy, CopyButton } from "../components/CopyButton";
import { DetailBody, Headline } from "../components/Detail";
import { Section } from "../components/Facts";
import { RiskMark } from "../components/RiskMark";
import { t } from "../i18n/t";
import { useArmed } from "../request/useArmed";
import { LogsButton, ResumeButton } from "../sessions/SessionButtons";
import { FoldedText } from "../text/FoldedText";
import { TerminalText } from "../text/TerminalText";
import { moment } from "../text/time";
import { ClearButton, TranscriptButton } from "./ItemButtons";

export function NoticeDetail({ notice, deliberate }: { notice: Notice; deliberate: boolean }) {
  const { id, kind, risk, body, output, session_key, request_id } = notice;
  const armed = useArmed(deliberate);
  const source = sourceOf(notice);
  const address = kind === "update" && /https?:\/\/[!-~]*[\w/]/.exec(body ?? "")?.[0];
  const crashed = kind === "crashed";
  return (
    <>
      <DetailBody>
        <Headline title={notice.title}>
          {risk && <RiskMark risk={risk} long />}
          {source && <AgentName of={source} />}
          <span>{moment(notice.created_at)}</span>
        </Headline>
        {body && <FoldedText className={kind === "message" ? "quote" : "prose"} text={body} />}
        {output && (
          <Section title={t("Last output")} ruled={false} aside={<CopyButton text={output} />}>
            <TerminalText label={t("Last output")} text={output} />
          </Section>
        )}
      </DetailBody>
      <footer className="action-bar">
        <div className="buttons">
          {kind === "paired" && !onPhone && !notice.machine && (
            <>
              <Button label={t("Show the devices")} onClick={() => navigate("settings", { section: "devices" })} />
              <Button label={t("Show the machines")} onClick={() => navigate("settings", { section: "machines" })} />
            </>
          )}
          {kind === "friend" && !onPhone && (
            <Button
              label={t("Open Friends")}
              tone="primary"
              onClick={() => navigate("friends", { name: notice.source ?? "" })}
            />
          )}
          {kind === "repair" && !onPhone && <RepairButton name={notice.source} />}
          {address && <Button label={t("Copy the address")} tone="primary" onClick={() => void copy(address)} />}
          {session_key && crashed && <ResumeButton sessionKey={session_key} armed={armed} />}
          {session_key && crashed && <LogsButton sessionKey={session_key} />}
          {session_key && <TranscriptButton sessionKey={session_key} tone={crashed ? "plain" : "primary"} />}
          {request_id && kind === "room" && !notice.machine && (
            <Button label={t("Open the room")} tone="primary" onClick={() => navigate("rooms", { room: request_id })} />
          )}
          {request_id && kind !== "room" && (
            <Button label={t("View request")} onClick={() => navigate("history", { request: request_id })} />
          )}
          <ClearButton armed={armed} onClear={() => act("notice.dismiss", { id })} />
        </div>
        <p className="hints">
          <Consequence
            text={
              session_key && crashed && !onPhone
                ? t("Resume takes the conversation up again in a terminal.")
                : t("A notice blocks nobody.")
            }
          />
        </p>
      </footer>
    </>
  );
}
