import { useState } from "react";
import { onPhone } from "../../api/place";
import { useRead } from "../../api/reads";
import type { ScreenProps } from "../../app/navigation";
import { Confirm } from "../../components/Dialog";
import { SearchField } from "../../components/SearchField";
import { Empty, Unread } from "../../components/States";
import { t } from "../../i18n/t";
import { counted } from "../../text/words";
import { CellBar } from "./CellBar";
import { findActions, isChanged, placesOf, setMany } from "./matrix";
import { PolicyGrid } from "./PolicyGrid";
import { PolicyList } from "./PolicyList";
import { ExportDialog, ImportDialog } from "./Transfer";
import "./actions.css";

export function ActionsSection({ params }: ScreenProps) {
  const read = useRead("action.list", {});
  const [query, setQuery] = useState("");
  const [changedOnly, setChangedOnly] = useState(false);
  const [readsOpen, setReadsOpen] = useState<boolean>();
  const [focus, setFocus] = useState({ action: params.action, surface: params.surface });
  const [dialog, setDialog] = useState<"export" | "import" | "reset" | null>(null);
  const actions = read.data;
  if (!actions) return <Unread read={read} what={t("the actions")} />;

  const close = () => setDialog(null);
  const changed = placesOf(actions).filter(({ cell }) => isChanged(cell));
  const found = findActions(actions, query, changedOnly);
  const writes = found.filter(({ effect }) => effect !== "reads");
  const reads = found.filter(({ effect }) => effect === "reads");
  const showReads = readsOpen ?? (query !== "" || changedOnly || reads.some(({ id }) => id === params.action));
  const focused = placesOf(showReads ? found : writes).find(
    ({ action, cell }) => action.id === focus.action && cell.surface === focus.surface,
  );
  return (
    <>
      <div className="matrix-tools">
        <SearchField
          label={t("Search actions and aliases")}
          value={query}
          onChange={(next) => {
            setQuery(next);
            setReadsOpen(undefined);
          }}
        />
        <label className="check">
          <input type="checkbox" checked={changedOnly} onChange={(event) => setChangedOnly(event.target.checked)} />
          {t("Changed only")} <span className="muted">{changed.length}</span>
        </label>
        <span className="section-aside">
          <button className="link quiet" onClick={() => setDialog("import")}>
            {t("Import")}
          </button>
          <button className="link quiet" onClick={() => setDialog("export")}>
            {t("Export")}
          </button>
          <button className="link quiet" disabled={changed.length === 0} onClick={() => setDialog("reset")}>
            {t("Reset all to defaults")}
          </button>
        </span>
      </div>
      {found.length === 0 ? (
        <Empty title={query ? t("No action matches") : t("Every action has its default policy")} />
      ) : onPhone ? (
        <PolicyList actions={found} opened={params.action} />
      ) : (
        <PolicyGrid
          writes={writes}
          reads={reads}
          showReads={showReads}
          onShowReads={setReadsOpen}
          focused={focused}
          onFocus={({ action, cell }) => setFocus({ action: action.id, surface: cell.surface })}
        />
      )}
      {!onPhone && <CellBar place={focused} />}
      {dialog === "export" && <ExportDialog onClose={close} />}
      {dialog === "import" && <ImportDialog onClose={close} />}
      {dialog === "reset" && (
        <Confirm
          title={t("Reset all to defaults?")}
          label={t("Reset all")}
          onConfirm={() => void setMany(changed, null)}
          onClose={close}
        >
          {t("This undoes your changes to {cells}.", { cells: counted(changed.length, "cell") })}
        </Confirm>
      )}
    </>
  );
}
