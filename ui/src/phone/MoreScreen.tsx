import { ChevronRight } from "lucide-react";
import { useId, useState } from "react";
import { call, toCallError } from "../api/client";
import { useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { toastFailure } from "../app/toasts";
import { Button } from "../components/Button";
import { DetailBody } from "../components/Detail";
import { Confirm } from "../components/Dialog";
import { ErrorLine } from "../components/States";
import { WholePane } from "../components/WholePane";
import { t } from "../i18n/t";
import { TestPush } from "../settings/devices/TestPush";
import { Control } from "../settings/Setting";
import { standing } from "./connection";
import { keptPairing, shouldInstallFirst } from "./pairing";
import { canPush, renewalProblem, switchPushOff, switchPushOn, wantsPush } from "./push";

export function MoreScreen() {
  const [leaving, setLeaving] = useState(false);
  // The core may cut the line before it replies.
  const leave = () =>
    call("device.leave", {}).catch((error: unknown) => standing.get().status === "unpaired" || toastFailure(error));
  return (
    <WholePane title={t("More")}>
      <DetailBody>
        <div className="settings-page">
          <PushSetting />
          {Object.entries({ prompts: t("Prompts"), rooms: t("Rooms"), settings: t("Settings") }).map(
            ([screen, label]) => (
              <button key={screen} className="setting strong more-link" onClick={() => navigate(screen)}>
                <span>{label}</span> <ChevronRight />
              </button>
            ),
          )}
          <Control
            label={t("Paired as {name}", { name: keptPairing()?.deviceName })}
            about={t("With the inbox at {host}. To add another, scan its code: each is an app of its own.", {
              host: location.host,
            })}
          >
            <Button label={t("Unpair")} onClick={() => setLeaving(true)} />
          </Control>
          <a className="setting muted more-link" href="licenses.txt" target="_blank">
            {t("Licences")}
          </a>
        </div>
      </DetailBody>
      {leaving && (
        <Confirm
          title={t("Unpair this device?")}
          label={t("Unpair")}
          onConfirm={() => void leave()}
          onClose={() => setLeaving(false)}
        >
          {t("To use it again, you need a new code from your computer.")}
        </Confirm>
      )}
    </WholePane>
  );
}

function PushSetting() {
  const id = useId();
  const [wanted, setWanted] = useState(wantsPush);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const status = useRead("push.status", {}, { enabled: wanted });
  const on = wanted && status.data?.endpoint !== null;
  async function toggle() {
    setBusy(true);
    setFailure(null);
    await (on ? switchPushOff() : switchPushOn()).catch((error: unknown) => setFailure(toCallError(error).message));
    setWanted(wantsPush());
    setBusy(false);
  }
  const notRenewed = renewalProblem.useValue();
  const problem = failure ?? (wanted ? (notRenewed ?? status.error?.message ?? status.data?.problem) : null);
  const cannot = shouldInstallFirst()
    ? t("Add Sayso to the Home Screen to get them.")
    : t("This browser cannot get them. ntfy can: see Settings → Devices on your computer.");
  return (
    <>
      <Control
        label={t("Notifications")}
        about={canPush() ? t("When a request has waited without an answer.") : cannot}
        field={id}
      >
        <input
          id={id}
          type="checkbox"
          role="switch"
          checked={on}
          disabled={!canPush() || busy}
          onChange={() => void toggle()}
        />
      </Control>
      {problem && <ErrorLine text={problem} />}
      {on && <TestPush about={t("Sends one to this device.")} />}
    </>
  );
}
