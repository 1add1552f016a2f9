import { Lock } from "lucide-react";
import type { Policy } from "../../api/generated";
import { Button } from "../../components/Button";
import { Sentence } from "../../i18n/Sentence";
import { sentences, t } from "../../i18n/t";
import { useKeys } from "../../keys/useKeys";
import { SURFACES } from "../../text/words";
import { isChanged, type Place, POLICIES, POLICY_NAMES, setOne } from "./matrix";

function Explanation({ place: { action, cell } }: { place: Place }) {
  return (
    <>
      <Sentence
        text={t("{action} from {surface} is {policy}.", { surface: SURFACES[cell.surface] })}
        parts={{
          action: <span className="code">{action.id}</span>,
          policy: <strong>{cell.offered ? POLICY_NAMES[cell.policy] : t("never available")}</strong>,
        }}
      />{" "}
      <span className="muted">
        {sentences(
          cell.offered &&
            (cell.policy === cell.default
              ? t("That is the default.")
              : t("The default is {policy}.", { policy: POLICY_NAMES[cell.default] })),
          cell.restriction,
        )}
      </span>
    </>
  );
}

/** Explains the focused cell, and changes it. */
export function CellBar({ place }: { place: Place | undefined }) {
  const set = (policy: Policy | null) => () => {
    if (place) setOne(place, policy);
  };
  useKeys({ 1: set("allow"), 2: set("ask"), 3: set("disabled"), r: set(null) });
  return (
    <footer className="action-bar">
      <div className="cell-bar">
        <p aria-live="polite">
          {place ? (
            <Explanation place={place} />
          ) : (
            t("Choose a cell to change it, or a heading to change its whole row or column.")
          )}
        </p>
        <div className="segments" role="group" aria-label={t("Policy")}>
          {POLICIES.map((policy, index) => (
            <Button
              key={policy}
              label={POLICY_NAMES[policy]}
              keys={String(index + 1)}
              aria-pressed={Boolean(place?.cell.offered) && place?.cell.policy === policy}
              unavailable={!place?.cell.offered || !place.cell.options.includes(policy)}
              onClick={set(policy)}
            />
          ))}
        </div>
        <Button
          label={t("Reset")}
          tone="quiet"
          keys="r"
          unavailable={!place || !isChanged(place.cell)}
          onClick={set(null)}
        />
      </div>
      <p className="hints legend">
        <span>
          <span className="cell changed">
            <span className="dot" />
          </span>
          {t("Changed from default")}
        </span>
        <span>
          <span className="cell locked">
            <Lock />
          </span>
          {t("Locked by your administrator")}
        </span>
        <span>
          <span className="cell never" />
          {t("Never available on this surface")}
        </span>
      </p>
    </footer>
  );
}
