import { useState } from "react";
import { FROM_DISK, useRead } from "../api/reads";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { ConnectDialog } from "./ConnectDialog";

/** For a notice that the hooks of the agent with this name are missing or stale. */
export function RepairButton({ name }: { name: string | null }) {
  const agents = useRead("agent.list", {}, FROM_DISK);
  const agent = agents.data?.find((one) => one.name === name);
  const [open, setOpen] = useState(false);
  useKeys({ r: () => setOpen(true) });
  return (
    <>
      <Button label={t("Repair")} tone="primary" keys="r" unavailable={!agent} onClick={() => setOpen(true)} />
      {agents.error && <ErrorLine text={agents.error.message} />}
      {open && agent && <ConnectDialog agent={agent} repairs onClose={() => setOpen(false)} />}
    </>
  );
}
