import { useRef, useState } from "react";
import type { Choice, Reach, Remember, RequestDetail, RequestRow, Response } from "../api/generated";
import { onPhone } from "../api/place";
import { isUnreachable } from "../linking/machines";
import { answerAll } from "./answerAll";
import { idOf, questionsOf, responseOf } from "./choices";
import { useDraft } from "./drafts";
import { announce } from "./outcome";
import { useArmed } from "./useArmed";

export type Answering = ReturnType<typeof useAnswer>;

/** Every way of answering a request and its twins goes through here. Its component is keyed by the id. */
export function useAnswer(
  request: RequestDetail,
  deliberate: boolean,
  members: RequestRow[] = [request],
  loading = false,
) {
  const [draft, updateDraft] = useDraft(
    request.id,
    questionsOf(request).some(({ secret }) => secret),
  );
  const armed = useArmed(deliberate, members.map(({ id, risk }) => `${id} ${risk ?? ""}`).join());
  const [sent, setSent] = useState(false);
  // State is a render behind, and two presses can fall within one.
  const sending = useRef(false);
  const [confirming, setConfirming] = useState<Choice | null>(null);
  const [granting, setGranting] = useState<Reach | null>(null);
  const ready = armed && !loading && !sent && request.state === "open" && !isUnreachable(request.machine);

  async function send(response: Response | null) {
    if (!ready || !response || sending.current) return;
    sending.current = true;
    setSent(true);
    const [decided, ...more] = await answerAll(members, response);
    if (decided) announce(decided, response, more.length);
    if (decided?.id === request.id) return;
    sending.current = false;
    setSent(false);
  }

  const confirm = (choice: Choice) => void send(responseOf(request, choice, draft));
  // A finger has no chord, so high risk takes a second tap.
  const takesSecondTap = ({ response }: Choice) =>
    onPhone && (response === "approve" || response === "answer") && members.some(({ risk }) => risk === "high");
  const submit = (choice: Choice) =>
    choice.confirm || takesSecondTap(choice) ? setConfirming(choice) : confirm(choice);
  return {
    ready,
    draft,
    updateDraft,
    composing: request.choices.find((choice) => idOf(choice) === draft.composing),
    confirming,
    cancelConfirming: () => setConfirming(null),
    confirm,
    submit,
    canSubmit: (choice: Choice) => ready && responseOf(request, choice, draft) !== null,
    /** Sends the choice, or first opens the field for its text. */
    choose: (choice: Choice) => {
      if (!ready) return;
      if (choice.input && choice.input !== "answers") updateDraft({ composing: idOf(choice) });
      else submit(choice);
    },
    granting,
    setGranting,
    remember: (remember: Remember) => void send({ type: "approve", remember }),
  };
}
