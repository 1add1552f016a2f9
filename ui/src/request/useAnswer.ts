import { useRef, useState } from "react";
import { call, toCallError } from "../api/client";
import type { Choice, GrantOffer, RequestDetail, Response } from "../api/generated";
import { toast } from "../app/toasts";
import { responseOf } from "./choices";
import { forgetDraft, useDraft } from "./drafts";
import { announce } from "./outcome";
import { useArmed } from "./useArmed";

export type Answering = ReturnType<typeof useAnswer>;

/** Every way of answering one request goes through here. Its component must be keyed by the request's id. */
export function useAnswer(request: RequestDetail, deliberate: boolean) {
  const [draft, updateDraft] = useDraft(request.id);
  const armed = useArmed(deliberate);
  const [sent, setSent] = useState(false);
  // State is a render behind, and two presses can fall within one.
  const sending = useRef(false);
  const [confirming, setConfirming] = useState<Choice | null>(null);
  const ready = armed && !sent && request.state === "open";

  async function send(response: Response | null) {
    if (!ready || !response || sending.current) return;
    sending.current = true;
    setSent(true);
    try {
      const decided = await call("request.answer", { id: request.id, response });
      forgetDraft(request.id);
      announce(decided);
    } catch (error) {
      // A toast, because the card may be gone by now.
      toast({ text: toCallError(error).message, problem: true });
      sending.current = false;
      setSent(false);
    }
  }

  const confirm = (choice: Choice) => void send(responseOf(request, choice, draft));
  const submit = (choice: Choice) => (choice.confirm ? setConfirming(choice) : confirm(choice));
  return {
    ready,
    draft,
    updateDraft,
    composing: request.choices[draft.composing ?? -1],
    confirming,
    cancelConfirming: () => setConfirming(null),
    confirm,
    submit,
    canSubmit: (choice: Choice) => ready && responseOf(request, choice, draft) !== null,
    /** Sends the choice, or first opens the field for its text. */
    choose: (choice: Choice) => {
      if (!ready) return;
      if (choice.input && choice.input !== "answers") updateDraft({ composing: request.choices.indexOf(choice) });
      else submit(choice);
    },
    remember: ({ reach, scope }: GrantOffer) => void send({ type: "approve", remember: { reach, scope } }),
  };
}
