import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "../components/Button";
import { DetailHeader } from "../components/Detail";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { isSend, useKeys } from "../keys/useKeys";
import { hasHidden } from "../text/hidden";
import { discardDraft, type Draft, setDraft } from "./drafts";

interface Props {
  id: string;
  draft: Draft;
  path: string[];
  /** The person asked for the editor. Passing a draft with J or K leaves the focus in the list. */
  takesFocus: boolean;
  /** Fields above the text. */
  children?: ReactNode;
  saveLabel: string;
  onSave: () => void;
  busy?: boolean;
  problem?: string;
  hint?: string;
}

/** A pane that edits a draft. Leaving it, in any way, keeps the draft. */
export function Editor({ id, draft, path, takesFocus, children, saveLabel, onSave, busy, problem, hint }: Props) {
  const form = useRef<HTMLDivElement>(null);
  const focusesOnOpen = useRef(takesFocus);
  const focus = () => {
    const emptyName = form.current?.querySelector<HTMLElement>("input[required]:invalid");
    (emptyName ?? form.current?.querySelector("textarea"))?.focus();
  };
  useEffect(() => {
    if (!focusesOnOpen.current) return;
    // After the list has focused its row, and a closing menu its button.
    const timer = setTimeout(focus, 20);
    return () => clearTimeout(timer);
  }, []);
  const save = () => {
    if (!busy) onSave();
  };
  useKeys({ e: focus, "mod+enter": save });
  return (
    <>
      <DetailHeader path={path} />
      <div
        className="editor"
        ref={form}
        onKeyDown={(event) => {
          if (!isSend(event.nativeEvent)) return;
          event.preventDefault();
          save();
        }}
      >
        {children}
        <label className="labelled editor-text">
          {t("Text")}
          <textarea
            className="code"
            spellCheck={false}
            value={draft.body}
            onChange={(event) => setDraft(id, { ...draft, body: event.target.value })}
          />
        </label>
        {hasHidden(draft.body) && (
          <p className="risk-medium">{t("The text has characters that this field cannot show.")}</p>
        )}
        {problem && <ErrorLine text={problem} />}
      </div>
      <footer className="action-bar">
        <div className="buttons">
          <Button label={saveLabel} tone="primary" keys="mod+enter" unavailable={busy} onClick={save} />
          <Button label={t("Discard draft")} onClick={() => discardDraft(id, draft)} />
        </div>
        <p className="hints">{hint ?? t("Your draft is kept if you go elsewhere or close the window.")}</p>
      </footer>
    </>
  );
}
