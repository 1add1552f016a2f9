import { Ban, Check, ChevronDown, ChevronRight, Lock, MessageSquare } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { ActionInfo, Surface } from "../../api/generated";
import { Menu } from "../../components/Menu";
import { t } from "../../i18n/t";
import { keyName, useKeys } from "../../keys/useKeys";
import { SURFACES } from "../../text/words";
import { byArea, isChanged, type Place, placesOf, POLICIES, POLICY_NAMES, setMany } from "./matrix";

const ICONS = { allow: Check, ask: MessageSquare, disabled: Ban };
const MARKS = { changed: t("changed"), locked: t("locked") };
const COLUMNS = Object.keys(SURFACES) as Surface[];
const STEPS: Record<string, number | undefined> = {
  arrowleft: -1,
  arrowright: 1,
  arrowup: -COLUMNS.length,
  arrowdown: COLUMNS.length,
};

interface Props {
  writes: ActionInfo[];
  reads: ActionInfo[];
  showReads: boolean;
  onShowReads: (shown: boolean) => void;
  focused: Place | undefined;
  onFocus: (place: Place) => void;
}

function SetAll({
  label,
  heading,
  places,
  className,
}: {
  label: string;
  heading: string;
  places: Place[];
  className?: string;
}) {
  return (
    <Menu
      heading={heading}
      trigger={
        <button className={`set-all ${className ?? ""}`} title={heading}>
          {label}
          <ChevronDown />
        </button>
      }
      items={[...POLICIES, null].map((policy) => ({
        label: policy ? POLICY_NAMES[policy] : t("Reset to defaults"),
        run: () => void setMany(places, policy),
      }))}
    />
  );
}

function Cell({
  place,
  selected,
  tabStop,
  onFocus,
}: {
  place: Place;
  selected: boolean;
  tabStop: boolean;
  onFocus: () => void;
}) {
  const { action, cell } = place;
  const Icon = ICONS[cell.policy];
  const name = cell.offered ? POLICY_NAMES[cell.policy] : t("Never");
  const marks = ([isChanged(cell) && "changed", cell.offered && cell.managed && "locked"] as const).filter(
    (mark) => mark !== false,
  );
  return (
    <td
      role="gridcell"
      tabIndex={tabStop ? 0 : -1}
      aria-selected={selected}
      data-surface={SURFACES[cell.surface]}
      aria-label={[
        t("{action} from {surface}: {policy}", { action: action.id, surface: SURFACES[cell.surface], policy: name }),
        ...marks.map((mark) => MARKS[mark]),
      ].join(", ")}
      onFocus={onFocus}
    >
      <span className={["cell", cell.offered ? cell.policy : "never", ...marks].join(" ")}>
        {cell.offered && <Icon />}
        <span>{name}</span>
        {marks.includes("locked") && <Lock className="cell-mark" />}
        {marks.includes("changed") && <span className="cell-mark dot" />}
      </span>
    </td>
  );
}

export function PolicyGrid({ writes, reads, showReads, onShowReads, focused, onFocus }: Props) {
  const grid = useRef<HTMLTableElement>(null);
  const shown = showReads ? [...writes, ...reads] : writes;
  const tabStop = focused?.cell ?? shown[0]?.cells[0];
  const enter = () => grid.current?.querySelector<HTMLElement>("td[tabindex='0']")?.focus();
  useKeys({ arrowdown: enter, arrowup: enter, arrowleft: enter, arrowright: enter });
  // "View policy" arrives with a cell chosen. A grid that returns during a search leaves the focus in the field.
  useEffect(() => {
    if (document.activeElement === document.body)
      grid.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    const cells = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=gridcell]")];
    const position = cells.findIndex((cell) => cell === event.target);
    const step = STEPS[keyName(event.nativeEvent) ?? ""];
    if (position < 0 || !step) return;
    event.preventDefault();
    const column = (position % COLUMNS.length) + step;
    if (Math.abs(step) > 1 || (column >= 0 && column < COLUMNS.length)) cells[position + step]?.focus();
  }

  const drawRow = (action: ActionInfo) => (
    <tr key={action.id}>
      <th scope="row" title={action.description}>
        <SetAll
          className="code"
          label={action.id}
          heading={t("Set {action} on every surface", { action: action.id })}
          places={placesOf([action])}
        />
        <p>{action.title}</p>
        {/* Every action also has its id with underscores, which alone is not worth a line. */}
        {action.aliases.some((alias) => alias !== action.id.replaceAll(".", "_")) && (
          <p>
            {action.aliases.length > 1 ? t("Aliases") : t("Alias")}{" "}
            <span className="code">{action.aliases.join(", ")}</span>
          </p>
        )}
      </th>
      {placesOf([action]).map((place) => (
        <Cell
          key={place.cell.surface}
          place={place}
          selected={place.cell === focused?.cell}
          tabStop={place.cell === tabStop}
          onFocus={() => onFocus(place)}
        />
      ))}
    </tr>
  );

  return (
    <div className="matrix-scroll">
      <table className="matrix" role="grid" aria-label={t("Policies")} ref={grid} onKeyDown={onKeyDown}>
        <thead>
          <tr>
            <th scope="col">{t("Action")}</th>
            {COLUMNS.map((surface) => (
              <th key={surface} scope="col">
                <SetAll
                  label={SURFACES[surface]}
                  heading={t("Set every action shown for {surface}", { surface: SURFACES[surface] })}
                  places={placesOf(shown, surface)}
                />
              </th>
            ))}
          </tr>
        </thead>
        {byArea(writes).map(([area, actions]) => (
          <tbody key={area}>
            <tr className="area">
              <th scope="rowgroup" colSpan={COLUMNS.length + 1}>
                {area}
              </th>
            </tr>
            {actions.map(drawRow)}
          </tbody>
        ))}
        {reads.length > 0 && (
          <tbody>
            <tr className="area">
              <th scope="rowgroup" colSpan={COLUMNS.length + 1}>
                <button aria-expanded={showReads} onClick={() => onShowReads(!showReads)}>
                  {showReads ? <ChevronDown /> : <ChevronRight />} {t("Actions that only read")}{" "}
                  <span className="muted">{reads.length}</span>
                </button>
              </th>
            </tr>
            {showReads && reads.map(drawRow)}
          </tbody>
        )}
      </table>
    </div>
  );
}
