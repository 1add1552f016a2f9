import { Lock } from "lucide-react";
import type { Profile } from "../api/generated";
import { useRead } from "../api/reads";
import { toast } from "../app/toasts";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { save } from "./Setting";

const PROFILES: { profile: Profile; label: string; about: string }[] = [
  {
    profile: "standard",
    label: t("Standard"),
    about: t(
      "Approves reading, and the project’s usual test, lint and build runs. Tests and builds run the project’s code.",
    ),
  },
  {
    profile: "strict",
    label: t("Strict"),
    about: t("The same, but asks about any chain, pipe, redirect, substitution or variable."),
  },
  {
    profile: "off",
    label: t("Off"),
    about: t("Rates each request, and approves only what you chose not to be asked again."),
  },
];

export function Profiles() {
  const settings = useRead("settings.get", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what={t("the settings")} />;
  async function choose(profile: Profile) {
    const saved = await save("triage.profile", profile);
    if (saved && saved.values["triage.profile"] !== profile)
      toast({ text: t("Your administrator does not permit that profile.") });
  }
  return (
    <div className="profiles" role="radiogroup" aria-label={t("Auto-approval")}>
      {PROFILES.map(({ profile, label, about }) => (
        <label key={profile}>
          <input
            type="radio"
            name="profile"
            checked={view.values["triage.profile"] === profile}
            onChange={() => void choose(profile)}
          />
          <span className="strong">{label}</span> <span className="muted">{about}</span>
        </label>
      ))}
      {view.managed.includes("triage.profile") && (
        <p className="managed">
          <Lock /> {t("Limited by your administrator")}
        </p>
      )}
    </div>
  );
}
