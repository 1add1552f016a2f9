import type { OwnerAnswer, RoomDetail, RoomRow, RoomSummary } from "../api/generated";
import { useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { Section } from "../components/Facts";
import { ErrorLine, Unread } from "../components/States";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { clock } from "../text/time";
import { RoomOutcome } from "./RoomOutcome";
import { standingOf } from "./words";
import "./rooms.css";

export function RoomView({ summary: { room_id, role } }: { summary: RoomSummary }) {
  const read = useRead("room.get", { room_id, role });
  const room = read.data;
  if (!room) return <Unread read={read} what={t("the room")} />;
  const { invite_url, session_key, mandates, answers, rows } = room;
  const isAlone = room.status === "open" && rows.every(({ from }) => from === role);
  return (
    <>
      <DetailHeader path={[room.topic]}>
        {session_key && (
          <button className="link quiet jump" onClick={() => navigate("sessions", { session: session_key })}>
            {t("Open the session")}
          </button>
        )}
      </DetailHeader>
      <DetailBody>
        <Headline title={room.topic}>
          <span className="strong">{standingOf(room)}</span>
          <AgentText text={t("{relay} can read this room", { relay: room.relay.replace(/^https?:\/\//, "") })} line />
        </Headline>
        {room.problem && <ErrorLine text={room.problem} />}
        {room.goal && <FoldedText className="supporting" text={room.goal} />}
        <Question room={room} />
        <RoomOutcome room={room} />
        {invite_url && isAlone && (
          <Section title={t("Invite for the other side")} aside={<CopyButton text={invite_url} />}>
            <AgentText className="block code" text={invite_url} />
          </Section>
        )}
        <Section title={t("Your limits")} note={t("Never sent to the other side")}>
          {mandates.length === 0 && <p className="muted">{t("None is recorded.")}</p>}
          <ul className="room-list">
            {mandates.map(({ text, label }) => (
              <li key={label}>
                <AgentText className="block" text={text} />
                <AgentText className="block muted" text={t("They only hear: “{label}”", { label })} />
              </li>
            ))}
          </ul>
        </Section>
        <Section title={t("Conversation")}>
          {rows.length === 0 && <p className="muted">{t("Nobody has written yet.")}</p>}
          <ol className="talk">
            {rows.map((row) => (
              <Said key={row.id} row={row} isOurs={row.from === role} />
            ))}
          </ol>
        </Section>
        {answers.length > 0 && (
          <Section title={t("What you were asked")}>
            <ul className="room-list">
              {answers.map((answer) => (
                <Answered key={answer.question_id} answer={answer} />
              ))}
            </ul>
          </Section>
        )}
      </DetailBody>
    </>
  );
}

function Question({ room: { room_id, role, question } }: { room: RoomDetail }) {
  const request = question?.request_id;
  const open = request ? () => navigate("inbox", { request }) : undefined;
  useKeys({ o: open });
  if (!question) return null;
  const reject = () =>
    void act("room.owner_reply", { room_id, role, question_id: question.question_id, decision: "reject" });
  return (
    <div className="panel stack close">
      <AgentText className="block strong" text={question.text} />
      {!open && (
        <p className="supporting">
          {t("Its time has run out, which is no approval. Until you reject it, your agent can only close the room.")}
        </p>
      )}
      <div className="buttons">
        {open ? (
          <Button label={t("Answer in the inbox")} tone="primary" keys="o" onClick={open} />
        ) : (
          <Button label={t("Reject, and go on")} onClick={reject} />
        )}
      </div>
    </div>
  );
}

function Said({ row, isOurs }: { row: RoomRow; isOurs: boolean }) {
  return (
    <li className={isOurs ? "ours" : ""}>
      <p className="dotted">
        <span>{isOurs ? t("Your agent") : t("The other side")}</span>
        <span>{clock(row.ts)}</span>
      </p>
      {row.kind === "close" ? <p className="muted">{t("Closed the room.")}</p> : <FoldedText text={row.text} />}
    </li>
  );
}

function Answered({ answer: { question_text, decision, owner_words } }: { answer: OwnerAnswer }) {
  return (
    <li>
      <AgentText className="block" text={question_text} />
      <p className="dotted">
        <span className="strong">{decision === "approve" ? t("You approved") : t("You did not approve")}</span>
        {owner_words && <AgentText text={`“${owner_words}”`} />}
      </p>
    </li>
  );
}
