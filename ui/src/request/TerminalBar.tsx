import { useAbility } from "../agents/abilities";
import type { RequestDetail } from "../api/generated";
import { onPhone } from "../api/place";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { sentences, t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { JUMP_KEYS } from "../sessions/SessionButtons";
import { jump } from "../sessions/terminal";
import type { Answering } from "./useAnswer";

/** A key that would answer elsewhere says why it does not here. */
function useRefusal(text: string) {
  const explain = () => toast({ text });
  useKeys({ a: explain, d: explain, n: explain, "mod+enter": explain });
}

/** Takes the action bar's place for a request that only its terminal can answer. */
export function TerminalBar({ request, answering }: { request: RequestDetail; answering: Answering }) {
  const { agent, asker, session_key, choices, subject } = request;
  const kind = subject.type === "questions" ? "questions" : subject.type === "plan" ? "plans" : "permissions";
  const note = useAbility(agent, kind)?.note;
  const why = t("{asker} takes this answer only in its terminal.", { asker });
  const handBack = choices.find(({ response }) => response === "hand_back");
  const detail = handBack?.consequence ?? note;
  useRefusal(why);
  useKeys({ t: handBack && (() => answering.choose(handBack)) });
  return (
    <footer className="action-bar">
      <div className="buttons" role="group" aria-label={t("Answers")}>
        {session_key && !onPhone && (
          <Button
            label={t("Jump to terminal")}
            tone="primary"
            keys={JUMP_KEYS}
            onClick={() => void jump(session_key)}
          />
        )}
        {handBack && (
          <Button
            label={handBack.label}
            tone="quiet"
            keys="t"
            unavailable={!answering.ready}
            onClick={() => answering.choose(handBack)}
          />
        )}
      </div>
      <p className="hints">
        <Consequence text={sentences(why, detail)} />
      </p>
    </footer>
  );
}

/** Takes it for equal requests of which at least one cannot be answered from here. */
export function SeparateBar({ onSeparate }: { onSeparate?: () => void }) {
  const why = t("These cannot be answered together: at least one takes its answer only in its terminal.");
  useRefusal(why);
  return (
    <footer className="action-bar">
      <div className="buttons" role="group" aria-label={t("Answers")}>
        <Button label={t("Answer separately")} tone="primary" onClick={onSeparate} />
      </div>
      <p className="hints">
        <Consequence text={why} />
      </p>
    </footer>
  );
}

/** Takes it for a request of a machine that is out of reach, or of a friend who has kept it to themselves. */
export function WithheldBar({ why }: { why: string }) {
  useRefusal(why);
  return (
    <footer className="action-bar">
      <p className="hints" role="status">
        <Consequence text={why} />
      </p>
    </footer>
  );
}
