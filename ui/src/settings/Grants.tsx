import { useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { Empty, Unread } from "../components/States";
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
          <p className="strong">Auto-approval</p>
          <Profiles />
          <p className="muted">
            Deleting, sudo, force pushes and sensitive paths are always asked. Rules of your own go in{" "}
            <code>rules.toml</code> in Sayso’s data folder. A repository’s <code>.sayso/rules.toml</code> can only
            tighten.
          </p>
        </div>
      </div>
      {view && (
        <SwitchSetting
          view={view}
          name="triage.paused"
          label="Pause auto-approval"
          about="Everything is asked: no rule, repeat, judge or “Don’t ask again” applies."
        />
      )}
      {view && (
        <SwitchSetting
          view={view}
          name="grants.enabled"
          label="Use “Don’t ask again”"
          about="While this is off, none of those below applies and none can be made."
        />
      )}
      <GrantList />
    </>
  );
}

function GrantList() {
  const grants = useRead("grant.list", {});
  if (!grants.data) return <Unread read={grants} what="the rules" />;
  if (grants.data.length === 0) {
    return (
      <Empty title="Nothing saved yet">
        <p>Choose “Don’t ask again” on a request, and it is listed here, where you can revoke it.</p>
      </Empty>
    );
  }
  return (
    <ul aria-label="Rules">
      {grants.data.map((grant) => (
        <li key={grant.id} className="setting">
          <div>
            <FoldedText className="code" text={grant.pattern} lines={3} />
            <AgentText className="block supporting" text={grant.description} />
            <p className="dotted">
              <AgentText text={grant.holder_label} line />
              <span>Made {moment(grant.created_at)}</span>
              <span>Used {counted(grant.uses, "time")}</span>
              <span>Until {grant.expires_at ? moment(grant.expires_at) : "the session ends"}</span>
            </p>
          </div>
          <Button label="Revoke" onClick={() => void act("grant.revoke", { id: grant.id })} />
        </li>
      ))}
    </ul>
  );
}
