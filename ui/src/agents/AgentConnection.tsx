import { Check, ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";
import type { AgentInfo, Connection } from "../api/generated";
import { useRead } from "../api/reads";
import { Button } from "../components/Button";
import { t } from "../i18n/t";
import { PreviewDialog } from "../preview/PreviewDialog";
import { save } from "../settings/Setting";
import { Path } from "../text/Path";
import { moment } from "../text/time";
import { WithCode } from "../text/WithCode";
import { Abilities } from "./Abilities";
import { AgentName } from "./AgentName";
import { Checks } from "./Checks";
import { ConnectDialog } from "./ConnectDialog";

export const CONNECTIONS: Record<Connection, string> = {
  connected: t("Connected"),
  stale: t("Needs repair"),
  not_connected: t("Not connected"),
  unreadable: t("Its settings cannot be read"),
};

function AgentSwitch({ agent: { id, name, enabled } }: { agent: AgentInfo }) {
  const disabled = useRead("settings.get", {}).data?.values["agents.disabled"];
  const others = disabled?.filter((other) => other.toLowerCase() !== id);
  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={t("Take requests from {name}", { name })}
      title={t("Take requests from {name}", { name })}
      checked={enabled}
      disabled={!others}
      onChange={({ target }) => others && void save("agents.disabled", target.checked ? others : [...others, id])}
    />
  );
}

/** An agent's connection, and the buttons that change it after a preview. A brief one only connects. */
export function AgentConnection({ agent, brief }: { agent: AgentInfo; brief?: boolean }) {
  const { id, name, connection, last_heard_at } = agent;
  const [dialog, setDialog] = useState<"connect" | "mcp" | "disconnect" | "check" | null>(null);
  const [unfolded, setUnfolded] = useState(false);
  const [justConnected, setJustConnected] = useState(false);
  const connected = connection === "connected";
  const close = () => setDialog(null);
  return (
    <section className="agent-connection" aria-label={name}>
      <div className="setting">
        <div>
          <p className="agent-status">
            <AgentName className="strong" of={{ agent: id, name }} />
            {connected && <Check />}
            <span className="supporting">{CONNECTIONS[connection]}</span>
            {agent.mcp_registered && <span className="tag">{t("MCP server")}</span>}
            {!agent.installed && <span className="tag">{t("Not found on this computer")}</span>}
          </p>
          <Path className="block muted" path={agent.config_path} />
        </div>
        <div className="buttons">
          {!connected && (
            <Button
              label={connection === "stale" ? t("Repair") : t("Connect")}
              aria-label={connection === "stale" ? t("Repair {name}", { name }) : t("Connect {name}", { name })}
              tone={brief || connection === "stale" ? "primary" : "plain"}
              onClick={() => setDialog("connect")}
            />
          )}
          {!brief && (
            <>
              {connected && agent.offers_mcp && !agent.mcp_registered && (
                <Button label={t("Add the MCP server")} onClick={() => setDialog("mcp")} />
              )}
              {(connected || connection === "stale") && (
                <Button label={t("Disconnect")} onClick={() => setDialog("disconnect")} />
              )}
              <Button label={t("Check")} onClick={() => setDialog("check")} />
              <AgentSwitch agent={agent} />
            </>
          )}
        </div>
      </div>
      {agent.problem && (
        // Right after connecting, it is what is left to do, and nothing has gone wrong.
        <p className={`block ${connected && justConnected ? "next-step" : "error-line"}`} role="alert">
          <WithCode text={agent.problem} />
        </p>
      )}
      {!agent.enabled && <p className="supporting">{t("Switched off: its requests stay in its terminal.")}</p>}
      {connected && !agent.problem && agent.next_step && (justConnected || unfolded || !last_heard_at) && (
        <p className="block next-step">
          <WithCode text={agent.next_step} />
        </p>
      )}
      {!brief && (
        <p className="hints">
          <span>
            {last_heard_at ? t("Last heard from {time}", { time: moment(last_heard_at) }) : t("Not heard from yet")}
          </span>
          <button className="link" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            {t("What it can do")} {unfolded ? <ChevronUp /> : <ChevronDown />}
          </button>
        </p>
      )}
      {unfolded && <Abilities abilities={agent.abilities} />}
      {(dialog === "connect" || dialog === "mcp") && (
        <ConnectDialog
          agent={agent}
          withMcp={dialog === "mcp" || undefined}
          onDone={() => setJustConnected(true)}
          onClose={close}
        />
      )}
      {dialog === "disconnect" && (
        <PreviewDialog
          title={t("Disconnect {name}", { name })}
          label={t("Disconnect")}
          action="agent.disconnect"
          args={{ agent: id }}
          onClose={close}
        />
      )}
      {dialog === "check" && <Checks agent={id} name={name} onClose={close} />}
    </section>
  );
}
