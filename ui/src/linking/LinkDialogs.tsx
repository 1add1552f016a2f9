import { useState } from "react";
import { call, toCallError } from "../api/client";
import { FROM_DISK, useRead } from "../api/reads";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorLine, Unread } from "../components/States";
import { t } from "../i18n/t";
import { keyName } from "../keys/useKeys";
import { clock } from "../text/time";
import { Code } from "./Code";

export function EnterCodeDialog({ onClose }: { onClose: () => void }) {
  const [code, setCode] = useState("");
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const ready = !busy && code.trim() !== "";
  async function link() {
    if (!ready) return;
    setBusy(true);
    setProblem(null);
    try {
      const { name } = await call("machine.link", { code });
      toast({ text: t("Linked. The requests of {name} now come here.", { name }) });
      onClose();
    } catch (error) {
      setProblem(toCallError(error).message);
      setBusy(false);
    }
  }
  return (
    <Dialog
      title={t("Link a machine")}
      onClose={onClose}
      buttons={
        <>
          <Button label={t("Cancel")} onClick={onClose} />
          <Button
            label={busy ? t("Linking…") : t("Link")}
            tone="primary"
            unavailable={!ready}
            onClick={() => void link()}
          />
        </>
      }
    >
      <div className="stack close">
        <p className="supporting">{t("Paste the code that “sayso link” prints on the other machine.")}</p>
        <input
          type="text"
          className="code"
          aria-label={t("Code")}
          placeholder="sayso-link-…"
          autoFocus
          spellCheck={false}
          value={code}
          onChange={(event) => setCode(event.target.value)}
          onKeyDown={(event) => {
            if (keyName(event.nativeEvent) === "enter") void link();
          }}
        />
        {problem && <ErrorLine text={problem} />}
      </div>
    </Dialog>
  );
}

export function InviteDialog({ onClose }: { onClose: () => void }) {
  const read = useRead("link.invite", {}, { ...FROM_DISK, refetchOnWindowFocus: false });
  return (
    <Dialog
      title={t("Answer this inbox from another machine")}
      onClose={onClose}
      buttons={<Button label={t("Done")} tone="primary" onClick={onClose} />}
    >
      {read.data ? (
        <div className="stack close">
          <p className="supporting">
            {t("Whoever enters this code can read and answer this inbox. It works once, until {time}.", {
              time: clock(read.data.expires_at),
            })}
          </p>
          <Code title={t("Code")} code={read.data.code} />
        </div>
      ) : (
        <Unread read={read} what={t("the code")} />
      )}
    </Dialog>
  );
}
