import { type KeyboardEvent, useRef, useState } from "react";
import { call, toCallError } from "../api/client";
import type { Session } from "../api/generated";
import { createStore } from "../app/store";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { ErrorLine } from "../components/States";
import { spokenKeys } from "../keys/Keys";
import { isSend, useKeys } from "../keys/useKeys";

/** Unsent messages, by session key. */
const unsent = createStore<Partial<Record<string, string>>>({});

export function MessageBox({ session }: { session: Session }) {
  const text = unsent.useValue()[session.key] ?? "";
  const setText = (next: string) => unsent.set({ ...unsent.get(), [session.key]: next });
  const [busy, setBusy] = useState(false);
  const [reply, setReply] = useState<{ text: string; failed?: boolean }>();
  const field = useRef<HTMLTextAreaElement>(null);
  useKeys({ m: () => field.current?.focus() });
  const ended = session.status === "ended";
  const sendable = !busy && !ended && text.trim() !== "";

  async function send() {
    if (!sendable) return;
    setBusy(true);
    try {
      const { note } = await call("session.message.send", { session_id: session.key, text });
      setText("");
      setReply({ text: note });
    } catch (caught) {
      const { code, message } = toCallError(caught);
      if (code === "queued") setText("");
      setReply({ text: message, failed: code !== "queued" });
    } finally {
      setBusy(false);
    }
  }

  // Here Mod+Enter means Send, and must not reach a request in the transcript.
  function onKeyDown(event: KeyboardEvent) {
    if (!isSend(event.nativeEvent)) return;
    event.preventDefault();
    void send();
  }

  return (
    <footer className="message-box" onKeyDown={onKeyDown}>
      <div className="message-line">
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={ended ? "This session has ended" : `Message ${session.agent_name}`}
          rows={Math.min(6, text.split("\n").length)}
          readOnly={ended || busy}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button label="Send" title={spokenKeys("mod+enter")} unavailable={!sendable} onClick={() => void send()} />
      </div>
      {reply?.failed ? (
        <ErrorLine text={reply.text} />
      ) : (
        <p className="hints" role="status">
          <Consequence text={reply?.text} />
        </p>
      )}
    </footer>
  );
}
