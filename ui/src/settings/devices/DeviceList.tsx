import { useState } from "react";
import type { Device } from "../../api/generated";
import { useRead } from "../../api/reads";
import { act } from "../../app/toasts";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Dialog";
import { ErrorLine, Unread } from "../../components/States";
import { sentences, t } from "../../i18n/t";
import { AgentText } from "../../text/AgentText";
import { moment } from "../../text/time";
import { Control } from "../Setting";
import { PairDialog } from "./PairDialog";

export function DeviceList({ canPair }: { canPair: boolean }) {
  const read = useRead("device.list", {});
  const [pairing, setPairing] = useState(false);
  const [revoking, setRevoking] = useState<Device | null>(null);
  const devices = read.data;
  if (!devices) return <Unread read={read} what={t("the devices")} />;
  return (
    <>
      <Control
        label={devices.length > 0 ? t("Paired devices") : t("No device is paired")}
        about={sentences(
          t("A device can read and answer. The Remote column under Actions says what else."),
          !canPair && t("Pairing needs the switch above, and an address for the phone."),
        )}
      >
        <Button label={t("Pair a device")} tone="primary" unavailable={!canPair} onClick={() => setPairing(true)} />
      </Control>
      {devices.length > 0 && (
        <ul className="devices" aria-label={t("Paired devices")}>
          {devices.map((device) => (
            <li key={device.id} className="setting">
              <div>
                <AgentText className="strong" text={device.name} line />
                <p className="dotted">
                  <span>
                    {device.connected
                      ? t("Connected now")
                      : t("Last used {time}", { time: moment(device.last_used_at) })}
                  </span>
                  <span>{device.push ? t("Notifications on") : t("Notifications off")}</span>
                </p>
                {device.push_problem && <ErrorLine text={device.push_problem} />}
              </div>
              <Button
                label={t("Revoke")}
                aria-label={t("Revoke {name}", { name: device.name })}
                onClick={() => setRevoking(device)}
              />
            </li>
          ))}
        </ul>
      )}
      {pairing && <PairDialog devices={devices} onClose={() => setPairing(false)} />}
      {revoking && (
        <Confirm
          title={t("Revoke this device?")}
          label={t("Revoke")}
          onConfirm={() => void act("device.revoke", { id: revoking.id })}
          onClose={() => setRevoking(null)}
        >
          <AgentText text={t("{name} is cut off at once, and gets no more notifications.", { name: revoking.name })} />
        </Confirm>
      )}
    </>
  );
}
