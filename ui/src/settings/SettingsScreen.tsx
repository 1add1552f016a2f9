import { useState } from "react";
import { useRead } from "../api/reads";
import type { ScreenProps } from "../app/navigation";
import { DetailBody } from "../components/Detail";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { SECTIONS } from "./sections";
import "./settings.css";

export function SettingsScreen({ params }: ScreenProps) {
  const [current, setCurrent] = useState(SECTIONS.find(({ id }) => id === params.section) ?? SECTIONS[0]);
  const problem = useRead("settings.get", {}).data?.managed_problem;
  const move = (step: number) => setCurrent(SECTIONS[SECTIONS.indexOf(current) + step] ?? current);
  useKeys({ j: () => move(1), k: () => move(-1) });
  const view = <current.View params={params} />;
  return (
    <>
      <nav className="settings-index" aria-label={t("Settings")}>
        <header className="pane-header">
          <h1>{t("Settings")}</h1>
        </header>
        {SECTIONS.map((section) => (
          <button
            key={section.id}
            className="nav-item"
            aria-current={section === current && "page"}
            onClick={() => setCurrent(section)}
          >
            {section.label}
          </button>
        ))}
      </nav>
      <section className="detail-pane" key={current.id} aria-label={current.label}>
        <header className="pane-header settings-header">
          <h2>{current.label}</h2>
          <p className="clip muted">{current.about}</p>
        </header>
        {problem && (
          <div className="banner">
            <ErrorLine text={problem} />
            <p>{t("Until your administrator’s policy file can be read, every change that can ask does.")}</p>
          </div>
        )}
        {current.fills ? (
          view
        ) : (
          <DetailBody>
            <div className="settings-page">{view}</div>
          </DetailBody>
        )}
      </section>
    </>
  );
}
