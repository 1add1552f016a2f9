import type { JudgeProvider, JudgeStatus, SettingsView } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Fact, Section } from "../components/Facts";
import { RiskMark } from "../components/RiskMark";
import { ErrorLine, Unread } from "../components/States";
import { t } from "../i18n/t";
import { JudgeKey } from "./JudgeKey";
import { JudgeTest } from "./JudgeTest";
import { NumberSetting, save, Setting } from "./Setting";
import { TextSetting } from "./TextSetting";
import "./judge.css";

const LONGEST_WAIT_SECS = 600;

export function Judge() {
  const settings = useRead("settings.get", {});
  const status = useRead("judge.status", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what={t("the settings")} />;
  const { values } = view;
  const on = values["judge.provider"] !== "off";
  return (
    <>
      <Setting view={view} name="judge.provider" label={t("Provider")} about={t("The API that the model speaks.")}>
        <div className="segments" role="group" aria-label={t("Provider")}>
          <Provider view={view} provider="off" label={t("Off")} />
          <Provider view={view} provider="openai" label={t("OpenAI-compatible")} />
          <Provider view={view} provider="anthropic" label="Anthropic" />
        </div>
      </Setting>
      {on && (
        <>
          <TextSetting
            view={view}
            name="judge.url"
            label="URL"
            about={t("Empty for the provider’s own. Ollama is at http://localhost:11434.")}
            problem={status.data?.problem}
          />
          <TextSetting
            view={view}
            name="judge.model"
            label={t("Model")}
            about={t("Its name, as the server spells it.")}
          />
        </>
      )}
      {status.error && <ErrorLine text={status.error.message} />}
      {status.data && (on || status.data.key) && <JudgeKey view={view} status={status.data} />}
      {on && (
        <>
          <NumberSetting
            view={view}
            name="judge.timeout_secs"
            label={t("Wait for it")}
            about={t("The request is in your inbox meanwhile, and you can answer first.")}
            unit={t("seconds")}
            most={LONGEST_WAIT_SECS}
          />
          {/* A result is about one set-up, so it goes when that changes. */}
          <JudgeTest key={JSON.stringify([values, status.data?.key])} />
        </>
      )}
      <Explanation status={status.data} idle={on && (values["triage.paused"] || values["triage.profile"] === "off")} />
    </>
  );
}

function Provider({ view, provider, label }: { view: SettingsView; provider: JudgeProvider; label: string }) {
  const capped = view.managed.includes("judge.provider");
  // The preview fails where the change would, so it tells which provider an administrator permits.
  const change = { action: "settings.set", args: { key: "judge.provider", value: provider } };
  const permitted = useRead("action.preview", change, { ...FROM_DISK, enabled: capped }).isSuccess;
  return (
    <Button
      label={label}
      aria-pressed={view.values["judge.provider"] === provider}
      unavailable={capped && !permitted}
      onClick={() => void save("judge.provider", provider)}
    />
  );
}

function Explanation({ status, idle }: { status?: JudgeStatus; idle: boolean }) {
  const destination =
    status?.origin &&
    (status.local
      ? t("to {origin}, on this computer", { origin: status.origin })
      : t("to {origin}", { origin: status.origin }));
  return (
    <div className="judge-explanation">
      {idle && <p className="strong">{t("Automatic approval is off or paused, so the judge is not asked.")}</p>}
      <Section title={t("What each answer does")} ruled={false}>
        <dl className="facts">
          <Fact label={<RiskMark risk="low" />}>{t("Approved silently. History keeps the reason.")}</Fact>
          <Fact label={<RiskMark risk="medium" />}>{t("Approved, with a brief notice.")}</Fact>
          <Fact label={<RiskMark risk="high" />}>
            {t("Comes to you, as does an error, a late answer or an odd one.")}
          </Fact>
        </dl>
      </Section>
      <Section title={t("What is sent")} note={destination} ruled={false}>
        <p className="supporting">
          {t(
            "Only calls that no rule decides: the tool, its whole input and its folder, with what looks like a secret masked. Never the conversation, and never what must be asked, such as a deletion. A model can be wrong or misled, and masking can miss a secret.",
          )}
        </p>
      </Section>
    </div>
  );
}
