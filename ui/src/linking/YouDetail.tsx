import type { FriendCode, LinkStatus } from "../api/generated";
import { useRead } from "../api/reads";
import { Button } from "../components/Button";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { Unread } from "../components/States";
import { plural, t } from "../i18n/t";
import { Control, SwitchSetting } from "../settings/Setting";
import { Code } from "./Code";
import { NameSetting } from "./NameSetting";

interface Props {
  status: LinkStatus;
  nearby: { data?: FriendCode[]; isFetching: boolean };
  onLook: () => void;
  onCode: (code: string) => void;
}

function findings({ data, isFetching }: Props["nearby"]): string {
  if (isFetching) return t("Looking nearby…");
  if (!data) return t("Asks who on this network has chosen to be visible.");
  return plural(
    data.length,
    "{count} person is visible on this network.",
    "{count} people are visible on this network.",
  );
}

export function YouDetail({ status, nearby, onLook, onCode }: Props) {
  const view = useRead("settings.get", {}).data;
  const own = useRead("friend.code", {});
  return (
    <>
      <DetailHeader path={[t("You")]} />
      <DetailBody>
        <Headline title={status.name}>
          {status.fingerprint && <span className="code fingerprint">{status.fingerprint}</span>}
        </Headline>
        {own.data ? (
          <Code title={t("Your invite code")} code={own.data.code} />
        ) : (
          <Unread read={own} what={t("the code")} />
        )}
        <div className="settings-page">
          <Control label={t("Add a friend")} about={t("One of you pastes the other’s code, and the other accepts.")}>
            <div className="text-setting">
              <input
                type="text"
                aria-label={t("A friend’s invite code")}
                placeholder="sayso-friend-…"
                value=""
                onChange={(event) => onCode(event.target.value)}
              />
            </div>
          </Control>
          <Control label={t("People nearby")} about={findings(nearby)}>
            <Button label={t("Look nearby")} unavailable={!status.id || nearby.isFetching} onClick={onLook} />
          </Control>
          {view && (
            <>
              <SwitchSetting
                view={view}
                name="link.visible"
                label={t("Be visible nearby")}
                about={t("Anyone on a network that you join can see your name, and ask to be your friend.")}
              />
              <NameSetting view={view} status={status} />
            </>
          )}
        </div>
      </DetailBody>
    </>
  );
}
