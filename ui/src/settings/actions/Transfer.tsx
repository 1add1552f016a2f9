import { useRef, useState } from "react";
import { call, toCallError } from "../../api/client";
import { useRead } from "../../api/reads";
import { toast } from "../../app/toasts";
import { Button } from "../../components/Button";
import { copy } from "../../components/CopyButton";
import { Dialog } from "../../components/Dialog";
import { ErrorLine, Unread } from "../../components/States";
import { t } from "../../i18n/t";
import { counted } from "../../text/words";

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const exported = useRead("policy.export", {});
  const text = exported.data?.text;
  return (
    <Dialog
      title={t("Export policies")}
      wide
      onClose={onClose}
      buttons={
        <Button
          label={t("Copy")}
          tone="primary"
          unavailable={text === undefined}
          onClick={() => void copy(text ?? "")}
        />
      }
    >
      <p className="dialog-lead">
        {t("The policies that you have changed. Save this text to import it on another computer.")}
      </p>
      {text === undefined ? (
        <Unread read={exported} what={t("the policies")} />
      ) : (
        <textarea className="code" aria-label={t("Policies")} rows={14} readOnly value={text} />
      )}
    </Dialog>
  );
}

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();
  const chooser = useRef<HTMLInputElement>(null);
  const fail = (error: unknown) => setProblem(toCallError(error).message);
  async function run() {
    const { changed } = await call("policy.import", { text });
    onClose();
    toast({ text: t("Imported. Changed {cells}.", { cells: counted(changed.length, "cell") }) });
  }
  return (
    <Dialog
      title={t("Import policies")}
      wide
      onClose={onClose}
      buttons={
        <>
          {problem && <ErrorLine text={problem} />}
          <Button label={t("Choose a file")} onClick={() => chooser.current?.click()} />
          <Button
            label={t("Import")}
            tone="primary"
            unavailable={!text.trim()}
            onClick={() => void run().catch(fail)}
          />
        </>
      }
    >
      <p className="dialog-lead">
        {t(
          "Paste exported policies, or choose a file. They replace all of yours. If a line is wrong, nothing is changed.",
        )}
      </p>
      <textarea
        className="code"
        aria-label={t("Policies")}
        rows={14}
        autoFocus
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={(event) => void event.target.files?.[0]?.text().then(setText, fail)}
      />
    </Dialog>
  );
}
