import { useEffect, useState } from "react";
import type { Device, Invitation } from "../../api/generated";
import { useRead } from "../../api/reads";
import { toast } from "../../app/toasts";
import { Button } from "../../components/Button";
import { CopyButton } from "../../components/CopyButton";
import { Dialog } from "../../components/Dialog";
import { Empty, ErrorLine, Unread } from "../../components/States";
import { t } from "../../i18n/t";
import { clock } from "../../text/time";
import { save } from "../Setting";

/** The margin that a scanner needs, in modules. */
const QUIET_ZONE = 4;

function QrCode({ rows }: { rows: string[] }) {
  const side = rows.length + 2 * QUIET_ZONE;
  const dark = rows.flatMap((row, y) => Array.from(row, (module, x) => (module === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg className="qr" role="img" aria-label={t("QR code")} viewBox={`${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`}>
      <path d={dark.join("")} />
    </svg>
  );
}

export function PairDialog({ devices, onClose }: { devices: Device[]; onClose: () => void }) {
  const offer = useRead("device.pair", {}, { gcTime: 0 });
  const [known] = useState(() => devices.map(({ id }) => id));
  const arrived = devices.find(({ id }) => !known.includes(id))?.name;
  useEffect(() => {
    if (!arrived) return;
    toast({ text: t("Paired with {name}.", { name: arrived }) });
    onClose();
  }, [arrived, onClose]);
  return (
    <Dialog title={t("Pair a device")} onClose={onClose}>
      {offer.data && !offer.error ? (
        <Offer key={offer.data.code} invitation={offer.data} renew={() => void offer.refetch()} />
      ) : (
        <Unread read={offer} what={t("the code")} />
      )}
    </Dialog>
  );
}

function Offer({ invitation, renew }: { invitation: Invitation; renew: () => void }) {
  const { url, code, expires_at, qr, is_local, push_problem } = invitation;
  const inKeyring = useRead("settings.get", {}).data?.values["secrets.store"] === "keyring";
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(true), Date.parse(expires_at) - Date.now());
    return () => clearTimeout(timer);
  }, [expires_at]);
  if (expired) {
    return (
      <Empty title={t("The code has expired")}>
        <Button label={t("Show a new code")} tone="primary" onClick={renew} />
      </Empty>
    );
  }
  return (
    <div className="offer">
      <p className="supporting">{t("Scan this with the phone’s camera. Whoever does can answer for you.")}</p>
      <QrCode rows={qr} />
      <p className="pairing-code">{code}</p>
      <p className="muted">
        {t("It works once, until {time}.", { time: clock(expires_at) })}{" "}
        <CopyButton text={url} label={t("Copy the link")} />
      </p>
      {is_local && (
        <ErrorLine text={t("Only this computer can open it. For a phone, first fill in “Address for the phone”.")} />
      )}
      {push_problem && <ErrorLine text={push_problem} />}
      {push_problem && inKeyring && (
        <Button label={t("Keep it in a file instead")} onClick={() => void save("secrets.store", "file").then(renew)} />
      )}
    </div>
  );
}
