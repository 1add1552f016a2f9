import type { LinkStatus, SettingsView } from "../api/generated";
import { t } from "../i18n/t";
import { TextSetting } from "../settings/TextSetting";

export function NameSetting({ view, status }: { view: SettingsView; status: LinkStatus }) {
  return (
    <TextSetting
      view={view}
      name="link.name"
      label={t("Name")}
      about={t("What your machines and friends see.")}
      placeholder={status.name}
    />
  );
}
