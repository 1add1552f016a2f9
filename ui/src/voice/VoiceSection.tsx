import { FROM_DISK, useRead } from "../api/reads";
import { Unread } from "../components/States";
import { sentences, t } from "../i18n/t";
import { NumberSetting } from "../settings/Setting";
import { TextSetting } from "../settings/TextSetting";
import { ModelDownload } from "./ModelDownload";
import "./voice.css";

const AN_HOUR_IN_SECONDS = 3_600;

const PHRASES = [
  [t("To hear a request"), t("What’s waiting? · Details · Repeat")],
  [t("To decide"), t("Allow it · Deny · Deny, because … · Answer in terminal")],
  [t("To a question"), t("Option two · Its name · One and three · Your own words · Go back")],
  [t("To a plan"), t("Approve · Approve and accept edits · Request changes … · Reject")],
  [t("To a session"), t("Stop the session in … · Rename this session to … · Tell this session to …")],
  [t("To move on"), t("Skip · Cancel")],
];

export function VoiceSection() {
  const settings = useRead("settings.get", {});
  const status = useRead("voice.status", {}, FROM_DISK);
  const desktop = useRead("desktop.status", {}).data;
  const [view, model] = [settings.data, status.data?.model];
  if (!view || !model) return <Unread read={view ? status : settings} what={t("the settings")} />;
  return (
    <>
      {!model.is_ready && model.name !== null && <ModelDownload model={model} />}
      <TextSetting
        view={view}
        name="voice.model"
        label={t("Speech model")}
        about={sentences(
          model.is_ready && t("It is ready."),
          t(
            "A Whisper model’s name on Hugging Face, or its folder. openai/whisper-small hears better, and takes longer.",
          ),
        )}
        problem={model.name === null ? model.problem : null}
      />
      <TextSetting
        view={view}
        name="shortcut.talk"
        label={t("Shortcut for talking")}
        about={t("Hold it in any program. In this window, holding V does the same.")}
        placeholder={t("None")}
        empty={null}
        problem={desktop?.talk_shortcut_problem}
      />
      <NumberSetting
        view={view}
        name="voice.idle_secs"
        label={t("End a conversation after")}
        about={t("After this much silence, what was heard is forgotten and the model leaves memory.")}
        unit={t("seconds")}
        most={AN_HOUR_IN_SECONDS}
      />
      <section className="phrases">
        <h3 className="section-heading">{t("What you can say")}</h3>
        <dl className="facts">
          {PHRASES.map(([purpose, phrases]) => (
            <div className="fact" key={purpose}>
              <dt>{purpose}</dt>
              <dd>{phrases}</dd>
            </div>
          ))}
        </dl>
        <p className="muted">{t("High risk and bypass mode are always confirmed on screen.")}</p>
      </section>
    </>
  );
}
