import { SquareArrowOutUpRight } from "lucide-react";
import { useEffect, useState } from "react";
import { useAbility } from "../agents/abilities";
import { agentIn } from "../agents/askers";
import type { Session } from "../api/generated";
import { onPhone } from "../api/place";
import { act, toast } from "../app/toasts";
import { Button } from "../components/Button";
import { Confirm } from "../components/Dialog";
import { t } from "../i18n/t";
import { Keys } from "../keys/Keys";
import { useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { sessionTitle } from "../text/words";
import { jump, resume, sessionInView, showLogs } from "./terminal";

export const JUMP_KEYS = "g t";

/** For the header of whatever belongs to a session. It also tells the command palette which session that is. */
export function JumpLink({ sessionKey }: { sessionKey: string }) {
  const go = () => void jump(sessionKey);
  useKeys({ [JUMP_KEYS]: go });
  useEffect(() => {
    sessionInView.set(sessionKey);
    return () => sessionInView.set(null);
  }, [sessionKey]);
  if (onPhone) return null;
  return (
    <button className="link quiet jump" aria-label={t("Jump to terminal")} onClick={go}>
      <SquareArrowOutUpRight />
      <span>{t("Jump to terminal")}</span>
      <Keys keys={JUMP_KEYS} silent />
    </button>
  );
}

export function LogsButton({ sessionKey }: { sessionKey: string }) {
  const show = () => showLogs(sessionKey);
  useKeys({ l: show });
  return <Button label={t("Logs")} keys="l" onClick={show} />;
}

export function ResumeButton({ sessionKey, armed = true }: { sessionKey: string; armed?: boolean }) {
  const ability = useAbility(agentIn(sessionKey), "resume");
  // Where the agent cannot resume, the core still gives the reason and the folder.
  const start = () => void resume(sessionKey);
  useKeys({ "shift+r": armed ? start : undefined });
  if (onPhone) return null;
  return (
    <Button
      label={t("Resume")}
      tone={ability?.support === "no" ? "plain" : "primary"}
      keys="shift+r"
      title={ability?.note ?? undefined}
      unavailable={!armed}
      onClick={start}
    />
  );
}

export function StopButton({ session }: { session: Session }) {
  const ability = useAbility(session.agent, "stop");
  const [confirming, setConfirming] = useState(false);
  const cannot =
    ability?.support === "no" &&
    (ability.note ?? t("{agent} cannot be stopped from here.", { agent: session.agent_name }));
  const ask = () => (cannot ? toast({ text: cannot }) : setConfirming(true));
  useKeys({ "shift+s": ask });
  async function stop() {
    const stopped = await act("session.stop", { session_id: session.key });
    if (stopped) toast({ text: stopped.note, stays: stopped.weak });
  }
  return (
    <>
      <Button label={t("Stop")} title={cannot || undefined} unavailable={Boolean(cannot)} onClick={ask} />
      {confirming && (
        <Confirm
          title={t("Stop this session?")}
          label={t("Stop session")}
          onConfirm={() => void stop()}
          onClose={() => setConfirming(false)}
        >
          <AgentText
            text={t("{agent} ends its turn in “{title}”, and waits for its next prompt.", {
              agent: session.agent_name,
              title: sessionTitle(session),
            })}
            line
          />
          {ability?.note && <AgentText className="block muted" text={ability.note} />}
        </Confirm>
      )}
    </>
  );
}
