import { useState } from "react";
import type { HistoryItem, RequestRow } from "../api/generated";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { t } from "../i18n/t";

export function wasAutomatic(request: HistoryItem["request"] | undefined): request is RequestRow {
  return request?.kind === "permission" && ["rule", "grant", "judge"].includes(request.decided_by?.kind ?? "");
}

export function AlwaysAsk({ id }: { id: string }) {
  const [added, setAdded] = useState(false);
  async function add() {
    if ((await act("rule.always_ask", { id })) !== undefined) setAdded(true);
  }
  return (
    <footer className="action-bar">
      <div className="buttons">
        <Button label={t("Always ask about this")} unavailable={added} onClick={() => void add()} />
      </div>
      <p className="hints" role="status">
        <Consequence
          text={
            added
              ? t("Sayso will ask about this from now on. To undo that, remove the rule from rules.toml.")
              : t("This was approved without you. The button adds a rule to rules.toml in Sayso’s data folder.")
          }
        />
      </p>
    </footer>
  );
}
