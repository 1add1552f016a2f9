import { useId } from "react";
import { call } from "../../api/client";
import type { PhoneStatus, SettingsView } from "../../api/generated";
import { useRead } from "../../api/reads";
import { act } from "../../app/toasts";
import { Section } from "../../components/Facts";
import { ErrorLine, Unread } from "../../components/States";
import { t } from "../../i18n/t";
import { SECONDS_IN_A_DAY } from "../../text/time";
import { SecretField } from "../SecretField";
import { Control, NumberSetting, save, SwitchSetting } from "../Setting";
import { TextSetting } from "../TextSetting";
import { DeviceList } from "./DeviceList";
import { TestPush } from "./TestPush";
import "./devices.css";

const USUAL_ADDRESS = "127.0.0.1:7420";

interface Props {
  view: SettingsView;
  status: PhoneStatus;
}

export function Devices() {
  const id = useId();
  const settings = useRead("settings.get", {});
  const read = useRead("phone.status", {});
  const [view, status] = [settings.data, read.data];
  if (!view || !status) return <Unread read={view ? read : settings} what={t("the devices")} />;
  const listen = view.values["phone.listen"];
  return (
    <>
      <Control
        label={t("Answer from a phone")}
        about={
          status.listening
            ? t("The phone app is served on {address}, to paired devices only.", { address: status.listening })
            : t("Serves this inbox as a web app for your phone. It takes no account, and no server but your own.")
        }
        field={id}
      >
        <input
          id={id}
          type="checkbox"
          role="switch"
          checked={listen !== null}
          onChange={(event) => void save("phone.listen", event.target.checked ? USUAL_ADDRESS : null)}
        />
      </Control>
      {status.problem && <ErrorLine text={status.problem} />}
      {listen && (
        <TextSetting
          view={view}
          name="phone.url"
          label={t("Address for the phone")}
          about={t(
            "Your own HTTPS in front of Sayso. With Tailscale, run “tailscale serve --bg {port}” and paste the address that it prints.",
            { port: (status.listening ?? listen).split(":").at(-1) },
          )}
          placeholder="https://laptop.example.ts.net"
          empty={null}
        />
      )}
      <DeviceList canPair={status.url !== null} />
      {listen && <Push view={view} status={status} />}
      {listen && <Listening view={view} />}
    </>
  );
}

function Push({ view, status }: Props) {
  const id = useId();
  return (
    <Section title={t("Push notifications")} note={t("Switch them on in the phone app, under More")}>
      <NumberSetting
        view={view}
        name="phone.push_after_secs"
        label={t("Push after")}
        about={t("How long a request waits at the desk first. Quiet hours and muted projects apply.")}
        unit={t("seconds")}
        least={0}
        most={SECONDS_IN_A_DAY}
      />
      <TextSetting
        view={view}
        name="phone.ntfy_url"
        label={t("ntfy topic")}
        about={t("If you use ntfy, Sayso can push there too. Choose a topic that nobody can guess.")}
        placeholder="https://ntfy.example/topic"
        empty={null}
        problem={status.ntfy_problem}
      />
      {view.values["phone.ntfy_url"] && (
        <>
          <SwitchSetting
            view={view}
            name="phone.ntfy_details"
            label={t("Tell ntfy what is asked")}
            about={t(
              "Its server can read all that it carries. Without this it gets the project and the kind, and Allow opens the request first.",
            )}
          />
          <Control label={t("ntfy access token")} about={t("Only for a topic that needs one.")} field={id}>
            <SecretField
              id={id}
              view={view}
              isKept={status.has_ntfy_token}
              keep={(token) => call("ntfy.token.set", { token })}
              remove={() => act("ntfy.token.set", { token: null })}
            />
          </Control>
        </>
      )}
      <TestPush about={t("Sends one to every device that has them on, and to ntfy.")} />
    </Section>
  );
}

function Listening({ view }: { view: SettingsView }) {
  return (
    <Section title={t("Without a proxy")} note={t("Any address but this computer’s own needs a certificate")}>
      <TextSetting
        view={view}
        name="phone.certificate"
        label={t("Certificate")}
        about={t("The full path of a PEM file. It is read again when it is renewed.")}
        empty={null}
      />
      <TextSetting
        view={view}
        name="phone.private_key"
        label={t("Private key")}
        about={t("The full path of a PEM file, unless the certificate’s holds it too.")}
        empty={null}
      />
      <TextSetting
        view={view}
        name="phone.listen"
        label={t("Listen on")}
        about={t("An IP address and a port.")}
        empty={null}
      />
    </Section>
  );
}
