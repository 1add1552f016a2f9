import type { Choice, RequestDetail } from "../api/generated";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { t } from "../i18n/t";
import { isSend, keyName, useKeys } from "../keys/useKeys";
import { FoldedText } from "../text/FoldedText";
import { hasHidden } from "../text/hidden";
import { textOf } from "./choices";
import type { Answering } from "./useAnswer";

const FIELDS = {
  note: { label: t("field|Note"), placeholder: t("Say why, or what to do instead") },
  text: { label: t("Changes"), placeholder: t("What should change?") },
  edited_command: { label: t("Command"), placeholder: t("The command to run instead") },
};

interface Props {
  request: RequestDetail;
  choice: Choice;
  answering: Answering;
}

/** Takes the action bar's place while a choice's text is written, so no other answer is a key away. */
export function Composer({ request, choice, answering }: Props) {
  const { draft, updateDraft } = answering;
  const input = choice.input === "edited_command" || choice.input === "text" ? choice.input : "note";
  const editing = input === "edited_command";
  const text = textOf(request, choice, draft);
  const send = () => answering.submit(choice);
  const cancel = () => updateDraft({ composing: null });
  useKeys({ "mod+enter": send, escape: cancel });
  return (
    <footer className="action-bar composer">
      <textarea
        // A card that came by itself must not catch the person's typing.
        autoFocus={answering.ready}
        className={editing ? "code" : ""}
        aria-label={FIELDS[input].label}
        placeholder={FIELDS[input].placeholder}
        spellCheck={!editing}
        autoCorrect="off"
        autoCapitalize="off"
        rows={Math.min(10, Math.max(3, text.split("\n").length))}
        value={text}
        onFocus={(event) => event.target.setSelectionRange(text.length, text.length)}
        onChange={(event) => updateDraft({ texts: { ...draft.texts, [input]: event.target.value } })}
        onKeyDown={(event) => {
          if (isSend(event.nativeEvent)) send();
          else if (keyName(event.nativeEvent) === "escape") cancel();
          else return;
          event.preventDefault();
        }}
      />
      {editing && hasHidden(text) && (
        <div className="composer-warning">
          <span className="risk-high">{t("This has characters that the field cannot show:")}</span>
          <FoldedText className="code" text={text} lines={4} />
        </div>
      )}
      <div className="buttons">
        <Button
          label={editing ? t("Allow edited command") : choice.label}
          tone="primary"
          keys="mod+enter"
          unavailable={!answering.canSubmit(choice)}
          onClick={send}
        />
        <Button label={t("Cancel")} keys="escape" onClick={cancel} />
        <p className="hints">
          <Consequence text={choice.consequence} />
        </p>
      </div>
    </footer>
  );
}
