import { ChevronLeft } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { pane } from "../app/navigation";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";

/** As in styles/narrow.css. */
const narrowWindow = () => matchMedia("(max-width: 719px)");

function onWidthChange(listener: () => void) {
  const query = narrowWindow();
  query.addEventListener("change", listener);
  return () => query.removeEventListener("change", listener);
}

function showList() {
  pane.set("list");
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".rows [aria-current=true]")?.focus());
}

/** Beside its list or, in a narrow window, in its place. Out of sight it does not exist, so no key can answer it. */
export function DetailPane({ label, children }: { label: string; children: ReactNode }) {
  const narrow = useSyncExternalStore(onWidthChange, () => narrowWindow().matches);
  const opened = pane.useValue() === "detail";
  useKeys(narrow ? { arrowleft: showList, arrowright: () => pane.set("detail") } : {});
  // Whoever zooms in while working here stays here, with any dialog still open.
  const stayOpen = () => narrow || pane.set("detail");
  if (narrow && !opened) return null;
  return (
    <section
      className={narrow ? "detail-pane alone" : "detail-pane"}
      aria-label={label}
      onFocusCapture={stayOpen}
      onClickCapture={(event) => {
        stayOpen();
        // The second half of a double click on a row would land on whatever took the row's place.
        if (narrow && event.detail > 1 && event.target instanceof Element && event.target.closest(".action-bar"))
          event.stopPropagation();
      }}
    >
      {narrow && <h1 className="visually-hidden">{label}</h1>}
      {narrow && (
        <button
          className="icon-button back"
          aria-label={t("Back to the list")}
          title={t("Back to the list")}
          onClick={showList}
        >
          <ChevronLeft />
        </button>
      )}
      {children}
    </section>
  );
}
