import { Check, X } from "lucide-react";
import { FROM_DISK, useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Unread } from "../components/States";
import { AgentText } from "../text/AgentText";

/** What `sayso doctor` finds for one agent. */
export function Checks({ agent, name, onClose }: { agent: string; name: string; onClose: () => void }) {
  const checks = useRead("agent.check", { agent }, { ...FROM_DISK, refetchOnWindowFocus: false });
  const found = checks.isSuccess && !checks.isFetching ? checks.data : undefined;
  return (
    <Dialog
      title={`Check ${name}`}
      wide
      onClose={onClose}
      buttons={
        <>
          <Button label="Check again" unavailable={checks.isFetching} onClick={() => void checks.refetch()} />
          <Button label="Done" tone="primary" onClick={onClose} />
        </>
      }
    >
      {!found && <Unread read={checks} what="the findings" />}
      {found && (
        <>
          <p className="dialog-lead" role="status">
            {found.length === 0
              ? "There is nothing to check."
              : found.every(({ ok }) => ok)
                ? "Everything works."
                : "Something needs your attention."}
          </p>
          <dl className="findings">
            {found.map(({ name, ok, detail }, index) => (
              <div key={index}>
                <dt>
                  <AgentText text={name} line />
                </dt>
                <dd className={`verdict ${ok ? "yes" : "risk-high"}`}>
                  {ok ? <Check /> : <X />} {ok ? "Works" : "Failed"}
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
