import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type KeyboardEventHandler, type ReactNode, useState } from "react";
import { t } from "../i18n/t";
import { Button } from "./Button";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
  buttons?: ReactNode;
  onKeyDown?: KeyboardEventHandler;
  wide?: boolean;
  /** No frame: the content draws everything. */
  bare?: boolean;
}

export function Dialog({ title, onClose, children, buttons, onKeyDown, wide, bare }: Props) {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* Radix's own overlay injects a style sheet, which the content security policy refuses. */}
        <div className="scrim">
          <Radix.Content
            className={`dialog ${wide ? "wide" : ""}`}
            aria-describedby={undefined}
            onKeyDown={onKeyDown}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            }}
          >
            {bare ? (
              <>
                <Radix.Title className="visually-hidden">{title}</Radix.Title>
                {children}
              </>
            ) : (
              <>
                <header>
                  <Radix.Title>{title}</Radix.Title>
                  <Radix.Close className="icon-button" aria-label={t("Close")}>
                    <X />
                  </Radix.Close>
                </header>
                <div className="dialog-body" tabIndex={0}>
                  {children}
                </div>
                {buttons && <footer>{buttons}</footer>}
              </>
            )}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ConfirmProps {
  title: string;
  label: string;
  children: ReactNode;
  onConfirm: () => void;
  onClose: () => void;
}

/** A second step. The focus starts on Cancel, so a stray Enter confirms nothing. */
export function Confirm({ title, label, children, onConfirm, onClose }: ConfirmProps) {
  const confirm = () => {
    onClose();
    onConfirm();
  };
  return (
    <Dialog
      title={title}
      onClose={onClose}
      buttons={
        <>
          <Button label={t("Cancel")} autoFocus onClick={onClose} />
          <Button label={label} tone="danger" onClick={confirm} />
        </>
      }
    >
      {children}
    </Dialog>
  );
}
