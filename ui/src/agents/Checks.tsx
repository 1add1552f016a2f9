import { Check, X } from "lucide-react";
import { FROM_DISK, useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";

/** What `sayso doctor` finds for one agent. */
export function Checks({ agent, name, onClose }: { agent: string; name: string; onClose: () => void }) {
  const checks = useRead("agent.check", { agent }, { ...FROM_DISK, refetchOnWindowFocus: false });
  const found = checks.isSuccess && !checks.isFetching ? checks.data : undefined;
  return (
    <Dialog
      title={t("Check {name}", { name })}
      wide
      onClose={onClose}
      buttons={
        <>
          <Button label={t("Check again")} unavailable={checks.isFetching} onClick={() => void checks.refetch()} />
          <Button label={t("Done")} tone="primary" onClick={onClose} />
        </>
      }
    >
      {!found && <Unread read={checks} what={t("the findings")} />}
      {found && (
        <>
          <p className="dialog-lead" role="status">
            {found.length === 0
              ? t("There is nothing to check.")
              : found.every(({ ok }) => ok)
                ? t("Everything works.")
                : t("Something needs your attention.")}
          </p>
          <dl className="findings">
            {found.map(({ name, ok, detail }, index) => (
              <div key={index}>
                <dt>
                  <AgentText text={name} line />
                </dt>
                <dd className={`verdict ${ok ? "yes" : "risk-high"}`}>
                  {ok ? <Check /> : <X />} {ok ? t("Works") : t("Failed")}
                </dd>
                <dd>
                  <AgentText className="block supporting" text={detail} />
                </dd>
              </div>
            ))}
          </dl>
        </>
      )}
    </Dialog>
  );
}
