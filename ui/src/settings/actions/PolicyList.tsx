import type { ActionInfo } from "../../api/generated";
import { Button } from "../../components/Button";
import { Section } from "../../components/Facts";
import { t } from "../../i18n/t";
import { SURFACES } from "../../text/words";
import { byArea, POLICIES, POLICY_NAMES, setOne } from "./matrix";

/** The matrix for a phone: each action opens its surfaces. */
export function PolicyList({ actions, opened }: { actions: ActionInfo[]; opened?: string }) {
  return (
    <div className="scroll stack">
      {byArea(actions).map(([area, members]) => (
        <Section key={area} title={area}>
          {members.map((action) => (
            <details key={action.id} className="policy-list" open={action.id === opened}>
              <summary>
                {action.title} <span className="code muted">{action.id}</span>
              </summary>
              {action.cells.map((cell) => (
                <div key={cell.surface} className="spread" role="group" aria-label={SURFACES[cell.surface]}>
                  {SURFACES[cell.surface]}
                  {cell.offered ? (
                    <div className="segments">
                      {POLICIES.map((policy) => (
                        <Button
                          key={policy}
                          label={POLICY_NAMES[policy]}
                          aria-pressed={cell.policy === policy}
                          unavailable={!cell.options.includes(policy)}
                          onClick={() => setOne({ action, cell }, policy)}
                        />
                      ))}
                    </div>
                  ) : (
                    <span className="muted">{t("never available")}</span>
                  )}
                </div>
              ))}
            </details>
          ))}
        </Section>
      ))}
    </div>
  );
}
