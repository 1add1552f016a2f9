import { Check, CircleAlert } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { useAbility } from "../agents/abilities";
import type { Session } from "../api/generated";
import { navigate } from "../app/navigation";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { Keys } from "../keys/Keys";
import { keyName, useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { PromptPicker } from "./PromptPicker";
import { type Delivery, replies, sendReply, setReply } from "./replies";
import "./sessions.css";

function DeliveryLine({ delivery: { state, text } }: { delivery: Delivery }) {
  if (state === "failed") return <ErrorLine text={text} />;
  return (
    <p className="hints" role="status">
      <span className={state === "weak" ? "risk-medium" : "supporting"}>
        {state === "delivered" && <Check />}
        {state === "weak" && <CircleAlert />}
        <AgentText text={text} line />
      </span>
    </p>
  );
}

function whyClosed({ status, machine, agent_name }: Session, takesMessages: boolean): string | null {
  if (status === "ended") return t("This session has ended");
  if (machine?.share === "view") return t("This session is shared for viewing only");
  if (machine?.reachable === false) return t("{name} is unreachable", { name: machine.name });
  return takesMessages ? null : t("{agent} takes no messages from here", { agent: agent_name });
}

/** `leaves` is for a box that goes away once its message arrives, so that a toast has to tell the result. */
export function MessageBox({ session, leaves }: { session: Session; leaves?: boolean }) {
  const { key, agent_name } = session;
  const { text = "", delivery, turn } = replies.useValue()[key] ?? {};
  const ability = useAbility(session.agent, "follow_up");
  const [picking, setPicking] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const ended = session.status === "ended";
  const closedBecause = whyClosed(session, ability?.support !== "no");
  const closed = closedBecause !== null;
  const writable = !closed && delivery?.state !== "sending";
  // What became of a reply says nothing once the agent has finished another turn.
  const outdated = turn !== undefined && session.turn_ended_at !== null && session.turn_ended_at !== turn;
  const pickPrompt = () => setPicking(writable);
  useKeys({ m: () => field.current?.focus(), p: pickPrompt });

  async function send() {
    const result = closed ? null : await sendReply(session);
    if (!result) return;
    const failed = result.state === "failed";
    if (field.current && (failed || !leaves)) return;
    const action = { label: t("Open"), run: () => navigate("sessions", { session: key }) };
    toast({ text: result.text, problem: failed, stays: result.state === "weak", action });
  }

  function insert(body: string) {
    const box = field.current;
    if (!box) return;
    box.setRangeText(body, box.selectionStart, box.selectionEnd, "end");
    setReply(key, { text: box.value });
    box.focus();
  }

  // Here Mod+Enter means Send too, and must not reach a request in the transcript.
  function onKeyDown(event: KeyboardEvent) {
    const name = keyName(event.nativeEvent);
    if (name !== "mod+enter" && (name !== "enter" || event.target !== field.current)) return;
    event.preventDefault();
    if (!event.repeat) void send();
  }

  return (
    <div className="message-box">
      <div className="message-line" onKeyDown={onKeyDown}>
        <div className="message-field">
          <textarea
            ref={field}
            aria-label={t("Message")}
            placeholder={closedBecause ?? t("Message {agent}", { agent: agent_name })}
            rows={Math.min(6, text.split("\n").length)}
            readOnly={!writable}
            value={text}
            onChange={(event) => setReply(key, { text: event.target.value })}
          />
          {!closed && text === "" && <Keys keys="m" silent />}
        </div>
        <Button
          label={t("Prompt")}
          aria-label={t("Insert a saved prompt")}
          title={t("Insert a saved prompt")}
          keys="p"
          unavailable={!writable}
          onClick={pickPrompt}
        />
        <Button
          label={t("Send")}
          tone={leaves ? "primary" : "plain"}
          keys="enter"
          unavailable={!writable || text.trim() === ""}
          onClick={() => void send()}
        />
      </div>
      {delivery && !outdated ? (
        <DeliveryLine delivery={delivery} />
      ) : (
        !ended &&
        session.machine?.share !== "view" &&
        ability?.note && (
          <p className="hints">
            <Consequence text={ability.note} />
          </p>
        )
      )}
      {picking && <PromptPicker onPick={insert} onClose={() => setPicking(false)} />}
    </div>
  );
}
