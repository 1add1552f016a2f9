import type { ReactNode } from "react";
import { useRead } from "../api/reads";
import { Section } from "../components/Facts";
import { Unread } from "../components/States";
import { language } from "../i18n/language";
import { Sentence } from "../i18n/Sentence";
import { t } from "../i18n/t";
import { fineDuration, SECOND, shortDuration } from "../text/time";
import { counted } from "../text/words";
import "./history.css";

const DAYS = 7;
const WEEKDAY = new Intl.DateTimeFormat(language, { weekday: "short" });

/** The local days up to today, named as the core names them. */
function lastDays() {
  const now = new Date();
  return Array.from({ length: DAYS }, (_, index) => {
    const date = new Date(now.getFullYear(), now.getMonth(), now.getDate() - (DAYS - 1 - index));
    const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()]
      .map((part) => String(part).padStart(2, "0"))
      .join("-");
    return { day, label: index === DAYS - 1 ? t("Today") : WEEKDAY.format(date) };
  });
}

export function WaitingChart({ height, aside }: { height: number; aside: ReactNode }) {
  const read = useRead("history.stats", { days: DAYS });
  const stats = read.data ?? [];
  const sum = (field: "automatic" | "asked" | "waited_secs") => stats.reduce((total, day) => total + day[field], 0);
  const requests = sum("automatic") + sum("asked");
  const longest = Math.max(1, ...stats.map(({ waited_secs }) => waited_secs));
  return (
    <Section title={t("Time agents waited, last {days} days", { days: DAYS })} aside={aside}>
      {read.error && <Unread read={read} what={t("the figures")} />}
      {read.isSuccess && requests === 0 && <p className="muted">{t("No request has been settled in this time.")}</p>}
      {requests > 0 && (
        <>
          <p className="muted">
            <Sentence
              text={t("{time} across {requests}, {percent}% settled for you", {
                requests: counted(requests, "request"),
                percent: Math.round((100 * sum("automatic")) / requests),
              })}
              parts={{ time: <span className="figure">{fineDuration(sum("waited_secs") * SECOND)}</span> }}
            />
          </p>
          <ol className="chart" aria-label={t("Waiting time by day")}>
            {lastDays().map(({ day, label }) => {
              const found = stats.find((one) => one.day === day);
              return (
                <li
                  key={day}
                  title={
                    found &&
                    t("{automatic} settled for you, {asked} asked", { automatic: found.automatic, asked: found.asked })
                  }
                >
                  <span>{found && shortDuration(found.waited_secs * SECOND)}</span>
                  <span
                    className="chart-bar"
                    style={{ height: Math.ceil((height * (found?.waited_secs ?? 0)) / longest) }}
                  />
                  <span className="chart-day">{label}</span>
                </li>
              );
            })}
          </ol>
        </>
      )}
    </Section>
  );
}
