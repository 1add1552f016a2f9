import { type ReactNode, useState } from "react";
import { type ActionName, call, type Input, type Output, toCallError } from "../api/client";
import { FROM_DISK, useRead } from "../api/reads";
import { toastFailure } from "../app/toasts";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorLine, Unread } from "../components/States";
import { t } from "../i18n/t";
import { isSend } from "../keys/useKeys";
import { PreviewView } from "./PreviewView";

interface Props<Name extends ActionName> {
  title: string;
  /** The label of the button that runs the action. */
  label: string;
  action: Name;
  args: Input<Name>;
  children?: ReactNode;
  onDone?: (result: Output<Name>) => void;
  onClose: () => void;
}

/** Shows what an action would do, then runs it with that preview's fingerprint, if it has one. */
export function PreviewDialog<Name extends ActionName>(props: Props<Name>) {
  const { title, label, action, args, children, onDone, onClose } = props;
  const preview = useRead("action.preview", { action, args }, { ...FROM_DISK, refetchOnWindowFocus: false });
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();

  const runnable = !busy && preview.isSuccess && !preview.isFetching;

  async function run() {
    const fingerprint = preview.data?.fingerprint;
    setBusy(true);
    try {
      const result = await call(action, fingerprint ? { ...args, fingerprint } : args);
      onClose();
      onDone?.(result);
    } catch (caught) {
      const error = toCallError(caught);
      setProblem(error.message);
      if (error.code === "changed") void preview.refetch();
      if (error.code === "queued") {
        toastFailure(error);
        onClose();
      }
    } finally {
      setBusy(false);
    }
  }

  return (
    <Dialog
      title={title}
      wide
      onClose={onClose}
      onKeyDown={(event) => {
        if (!isSend(event.nativeEvent)) return;
        event.preventDefault();
        if (runnable) void run();
      }}
      buttons={
        <>
          {problem && <ErrorLine text={problem} />}
          <Button label={t("Cancel")} onClick={onClose} />
          <Button label={label} tone="primary" keys="mod+enter" unavailable={!runnable} onClick={() => void run()} />
        </>
      }
    >
      <div className="stack">
        {children}
        {preview.isSuccess ? <PreviewView preview={preview.data} /> : <Unread read={preview} what={t("the preview")} />}
      </div>
    </Dialog>
  );
}
