import { AgentList } from "../agents/AgentList";
import { FROM_DISK, useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { t } from "../i18n/t";
import { LinkCli } from "../settings/Desktop";
import { Profiles } from "../settings/Profiles";
import { TestNotification } from "../settings/TestNotification";
import "./first-run.css";

function OfferOfCli() {
  if (!useRead("desktop.status", {}).data?.offers_cli_link) return null;
  return (
    <li>
      <h3>{t("Command line")}</h3>
      <p>{t("Makes the sayso command available in your terminal.")}</p>
      <div className="buttons">
        <LinkCli />
      </div>
    </li>
  );
}

/** Shown in place of the empty inbox until it is finished, so it never hides a request. */
export function FirstRun() {
  return (
    <>
      <div className="headline">
        <h2>{t("Welcome to Sayso")}</h2>
        <p>{t("When a coding agent needs you, it shows up here, and your answer goes back to it.")}</p>
      </div>
      <ol className="first-run">
        <li>
          <h3>{t("Connect your agents")}</h3>
          <p>{t("Sayso adds itself to each agent’s settings. You see the change before it is made.")}</p>
          <AgentList brief />
        </li>
        <li>
          <h3>{t("Know what will reach you")}</h3>
          <p>
            {t(
              "Sayso sees only what an agent asks, and in an automatic mode an agent asks little. To decide more yourself, start it in a mode that asks. Each session shows its mode here.",
            )}
          </p>
        </li>
        <li>
          <h3>{t("Choose what Sayso approves for you")}</h3>
          <Profiles />
        </li>
        <li>
          <h3>{t("Let Sayso notify you")}</h3>
          <p>{t("Your system may ask for permission first.")}</p>
          <div className="buttons">
            <TestNotification />
          </div>
        </li>
        <OfferOfCli />
        <li>
          <h3>{t("Try it")}</h3>
          <p>{t("The sample takes the same path as a real request. Allowing it runs nothing.")}</p>
          <div className="buttons">
            <Button label={t("Send a sample request")} onClick={() => void act("request.sample", {})} />
          </div>
        </li>
      </ol>
    </>
  );
}

/** Stays in view below the steps, which are longer than the window. */
export function FirstRunEnd() {
  const agents = useRead("agent.list", {}, FROM_DISK);
  const connected = agents.data?.some(({ connection }) => connection === "connected");
  return (
    <div className="first-run-end">
      <Button
        label={connected ? t("Finish") : t("Skip for now")}
        tone={connected ? "primary" : "plain"}
        onClick={() => void act("settings.set", { key: "first_run.done", value: true })}
      />
    </div>
  );
}
