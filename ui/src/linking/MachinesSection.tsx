import { useState } from "react";
import type { LinkedMachine, LinkStatus, SettingsView } from "../api/generated";
import { useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { Confirm } from "../components/Dialog";
import { Section } from "../components/Facts";
import { ErrorLine, Unread } from "../components/States";
import { sentences, t } from "../i18n/t";
import { Control, NumberSetting, SwitchSetting } from "../settings/Setting";
import { TextSetting } from "../settings/TextSetting";
import { AgentText } from "../text/AgentText";
import { EnterCodeDialog, InviteDialog } from "./LinkDialogs";
import { presenceOf } from "./machines";
import { NameSetting } from "./NameSetting";

export function MachinesSection() {
  const settings = useRead("settings.get", {});
  const status = useRead("link.status", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what={t("the settings")} />;
  const on = view.values["link.enabled"];
  const problem = status.error?.message ?? status.data?.problem;
  return (
    <>
      <SwitchSetting
        view={view}
        name="link.enabled"
        label={t("Link with machines and friends")}
        about={
          on
            ? (status.data?.route ?? (problem ? "" : t("Starting…")))
            : t("Connects inboxes directly and encrypted, or through the relay below. Until then, nothing is sent.")
        }
      />
      {problem && <ErrorLine text={problem} />}
      <TextSetting
        view={view}
        name="link.relay"
        label={t("Relay")}
        about={t("“default” for the public relays of iroh’s makers, the address of your own iroh-relay, or “none”.")}
      />
      <MachineList works={on && Boolean(status.data?.id)} />
      {on && status.data && <ThisInbox view={view} status={status.data} />}
    </>
  );
}

function ThisInbox({ view, status }: { view: SettingsView; status: LinkStatus }) {
  return (
    <Section title={t("This inbox")} note={status.fingerprint}>
      <NameSetting view={view} status={status} />
      <NumberSetting
        view={view}
        name="link.port"
        label={t("UDP port")}
        about={t("For a firewall. With 0, Sayso picks one and keeps it.")}
        unit={status.port === view.values["link.port"] ? "" : String(status.port ?? "")}
        least={0}
        most={65535}
      />
    </Section>
  );
}

function wayOf({ shows_here, answers_here }: LinkedMachine): string {
  if (shows_here && answers_here) return t("Requests go both ways");
  return shows_here ? t("Its requests come here") : t("It can answer this inbox");
}

function MachineList({ works }: { works: boolean }) {
  const read = useRead("machine.list", {});
  const [dialog, setDialog] = useState<"enter" | "invite" | null>(null);
  const [unlinking, setUnlinking] = useState<LinkedMachine | null>(null);
  const machines = read.data;
  if (!machines) return <Unread read={read} what={t("the machines")} />;
  const close = () => setDialog(null);
  return (
    <>
      <Control
        label={machines.length > 0 ? t("Your machines") : t("No machine is linked")}
        about={sentences(
          !works && t("Linking has to be on first."),
          t("Run “sayso link” on a server, and enter its code here."),
        )}
      >
        <div className="buttons">
          <Button label={t("Show a code")} unavailable={!works} onClick={() => setDialog("invite")} />
          <Button label={t("Enter a code")} tone="primary" unavailable={!works} onClick={() => setDialog("enter")} />
        </div>
      </Control>
      {machines.length > 0 && (
        <ul className="devices" aria-label={t("Your machines")}>
          {machines.map((machine) => (
            <li key={machine.id} className="setting">
              <div>
                <AgentText className="strong" text={machine.name} line />
                <p className="dotted">
                  <span>{wayOf(machine)}</span>
                  <span>{presenceOf(machine)}</span>
                  {machine.relayed && <span>{t("Through a relay")}</span>}
                </p>
                {machine.shows_here && machine.problem && <ErrorLine text={machine.problem} />}
              </div>
              <Button
                label={t("Unlink")}
                aria-label={t("Unlink {name}", { name: machine.name })}
                onClick={() => setUnlinking(machine)}
              />
            </li>
          ))}
        </ul>
      )}
      {dialog === "enter" && <EnterCodeDialog onClose={close} />}
      {dialog === "invite" && <InviteDialog onClose={close} />}
      {unlinking && (
        <Confirm
          title={t("Unlink this machine?")}
          label={t("Unlink")}
          onConfirm={() => void act("machine.unlink", { id: unlinking.id })}
          onClose={() => setUnlinking(null)}
        >
          <AgentText
            text={t("The link with {name} ends in both directions. Its requests stay open over there.", {
              name: unlinking.name,
            })}
          />
        </Confirm>
      )}
    </>
  );
}
