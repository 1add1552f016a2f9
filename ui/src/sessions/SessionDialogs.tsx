import { FROM_DISK, useRead } from "../api/reads";
import { Button } from "../components/Button";
import { copy, CopyButton } from "../components/CopyButton";
import { Dialog } from "../components/Dialog";
import { Section } from "../components/Facts";
import { Empty, Unread } from "../components/States";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { useShortPath } from "../text/Path";
import { TerminalText } from "../text/TerminalText";
import { type Directions, sessionDialog } from "./terminal";

const close = () => sessionDialog.set(null);

export function SessionDialogs() {
  const shown = sessionDialog.useValue();
  if (!shown) return null;
  return "logsOf" in shown ? <LogsDialog sessionKey={shown.logsOf} /> : <DirectionsDialog {...shown} />;
}

function LogsDialog({ sessionKey }: { sessionKey: string }) {
  const logs = useRead("session.logs", { session_id: sessionKey }, FROM_DISK);
  const text = logs.data?.text.trimEnd();
  return (
    <Dialog
      title={t("Logs")}
      wide
      onClose={close}
      buttons={
        <>
          <Button label={t("Copy")} unavailable={!text} onClick={() => void copy(text ?? "")} />
          <Button label={t("Done")} tone="primary" onClick={close} />
        </>
      }
    >
      {!logs.data && <Unread read={logs} what={t("the logs")} />}
      {text === "" && <Empty title={t("This session has left no output")} />}
      {logs.data && text && (
        <>
          <AgentText className="block dialog-lead" text={t("Source: {source}", { source: logs.data.source })} />
          <TerminalText label={t("Output")} text={text} />
        </>
      )}
    </Dialog>
  );
}

function Copyable({
  title,
  text,
  shown = text,
  label,
}: Record<"title" | "text" | "label", string> & { shown?: string }) {
  return (
    <Section title={title} ruled={false} aside={<CopyButton text={text} label={label} />}>
      <AgentText className="block code terminal-text" text={shown} />
    </Section>
  );
}

function DirectionsDialog({ title, reason, folder, resume_command, attach_command }: Directions) {
  const shorten = useShortPath();
  const command = attach_command ?? resume_command;
  return (
    <Dialog title={title} onClose={close} buttons={<Button label={t("Done")} tone="primary" onClick={close} />}>
      <div className="stack close">
        {reason && <AgentText className="block supporting" text={reason} />}
        {folder && <Copyable title={t("Folder")} label={t("Copy folder")} text={folder} shown={shorten(folder)} />}
        {command && (
          <Copyable
            title={attach_command ? t("To attach, run") : t("To resume, run")}
            label={t("Copy command")}
            text={command}
          />
        )}
      </div>
    </Dialog>
  );
}
