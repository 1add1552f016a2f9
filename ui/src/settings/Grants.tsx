import { useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { Empty, Unread } from "../components/States";
import { Sentence } from "../i18n/Sentence";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { moment } from "../text/time";
import { counted } from "../text/words";
import { Profiles } from "./Profiles";
import { SwitchSetting } from "./Setting";

export function Grants() {
  const view = useRead("settings.get", {}).data;
  return (
    <>
      <div className="setting">
        <div>
          <p className="strong">{t("Auto-approval")}</p>
          <Profiles />
          <p className="muted">
            <Sentence
              text={t(
                "Deleting, sudo, force pushes and sensitive paths are always asked. Rules of your own go in {yours} in Sayso’s data folder. A repository’s {theirs} can only tighten.",
              )}
              parts={{ yours: <code>rules.toml</code>, theirs: <code>.sayso/rules.toml</code> }}
            />
          </p>
        </div>
      </div>
      {view && (
        <SwitchSetting
          view={view}
          name="triage.paused"
          label={t("Pause auto-approval")}
          about={t("Everything is asked: no rule, repeat, judge or “Don’t ask again” applies.")}
        />
      )}
      {view && (
        <SwitchSetting
          view={view}
          name="grants.enabled"
          label={t("Use “Don’t ask again”")}
          about={t("While this is off, none of those below applies and none can be made.")}
        />
      )}
      <GrantList />
    </>
  );
}

function GrantList() {
  const grants = useRead("grant.list", {});
  if (!grants.data) return <Unread read={grants} what={t("the rules")} />;
  if (grants.data.length === 0) {
    return (
      <Empty title={t("Nothing saved yet")}>
        <p>{t("Choose “Don’t ask again” on a request, and it is listed here, where you can revoke it.")}</p>
      </Empty>
    );
  }
  return (
    <ul aria-label={t("Rules")}>
      {grants.data.map((grant) => (
        <li key={grant.id} className="setting">
          <div>
            <FoldedText className="code" text={grant.pattern} lines={3} />
            <AgentText className="block supporting" text={grant.description} />
            <p className="dotted">
              <AgentText text={grant.holder_label} line />
              <span>{t("Made {time}", { time: moment(grant.created_at) })}</span>
              <span>{t("Used {times}", { times: counted(grant.uses, "time") })}</span>
              <span>
                {grant.expires_at ? t("Until {time}", { time: moment(grant.expires_at) }) : t("Until the session ends")}
              </span>
            </p>
          </div>
          <Button label={t("Revoke")} onClick={() => void act("grant.revoke", { id: grant.id })} />
        </li>
      ))}
    </ul>
  );
}
