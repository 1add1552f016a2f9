import type { HistoryItem } from "../api/generated";
import { useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { Section } from "../components/Facts";
import { clock, fineDuration, HOUR, shortDuration } from "../text/time";
import { counted } from "../text/words";

const ENTRIES_READ = 200;
const HOURS_SHOWN = 9;
const TALLEST_BAR = 84;

/** How long each request that blocked an agent stayed open. What a rule or grant decided never waited. */
function waitsSince(history: HistoryItem[], since: number) {
  const waits = new Map<string, { ended: number; ms: number }>();
  for (const { request } of history) {
    if (!request?.decided_at || request.kind === "approval" || request.sample) continue;
    if (request.decided_by?.kind === "rule" || request.decided_by?.kind === "grant") continue;
    const ended = Date.parse(request.decided_at);
    if (ended >= since) waits.set(request.id, { ended, ms: ended - Date.parse(request.created_at) });
  }
  return [...waits.values()].sort((a, b) => a.ms - b.ms);
}

const total = (waits: { ms: number }[]) => waits.reduce((sum, { ms }) => sum + ms, 0);

export function WaitingChart() {
  const history = useRead("history.list", { limit: ENTRIES_READ }).data ?? [];
  const midnight = new Date().setHours(0, 0, 0, 0);
  const oldest = history[ENTRIES_READ - 1];
  const since = Math.max(midnight, oldest ? Date.parse(oldest.at) : 0);
  const waits = waitsSince(history, since);
  const median = waits[Math.floor(waits.length / 2)];
  if (!median) return null;

  const thisHour = new Date().setMinutes(0, 0, 0);
  const hours = Array.from({ length: HOURS_SHOWN }, (_, index) => thisHour - (HOURS_SHOWN - 1 - index) * HOUR)
    .filter((start) => start + HOUR > since)
    .map((start) => ({ start, ms: total(waits.filter(({ ended }) => ended >= start && ended < start + HOUR)) }));
  const longest = Math.max(1, ...hours.map(({ ms }) => ms));
  return (
    <Section
      title={`Time agents spent waiting ${since === midnight ? "today" : `since ${clock(since)}`}`}
      aside={
        <button className="link" onClick={() => navigate("history")}>
          History
        </button>
      }
    >
      <p className="muted">
        <span className="figure">{fineDuration(total(waits))}</span> across {counted(waits.length, "request")}
        {waits.length > 1 && `, typically ${fineDuration(median.ms)} each`}
      </p>
      <ol className="chart" aria-label="Waiting time by hour">
        {hours.map(({ start, ms }) => (
          <li key={start}>
            <span>{ms > 0 && shortDuration(ms)}</span>
            <span className="chart-bar" style={{ height: Math.ceil((TALLEST_BAR * ms) / longest) }} />
            <span className="chart-hour">{start === thisHour ? "Now" : clock(start)}</span>
          </li>
        ))}
      </ol>
    </Section>
  );
}
