import type { TranscriptEntry } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { Section } from "../components/Facts";
import { t } from "../i18n/t";
import { Keys } from "../keys/Keys";
import { useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { Entry } from "./Entry";

const ENTRIES = 7;

/** Without a result whose call was cut off, and without the call that is being asked about. */
export function leadUp(entries: TranscriptEntry[], summary: string): TranscriptEntry[] {
  const last = entries.at(-1);
  const earlier = last?.type === "tool_call" && last.summary === summary ? entries.slice(0, -1) : entries;
  const start = earlier.findIndex(({ type }) => type !== "tool_result");
  return start > 0 ? earlier.slice(start) : earlier;
}

interface Props {
  sessionKey: string;
  request: string;
  summary: string;
  /** Leaves out what was said after this moment. */
  before?: string;
}

/** The last of the conversation that led to a request. */
export function RecentTalk({ sessionKey, request, summary, before }: Props) {
  const page = useRead("session.transcript", { session_id: sessionKey, limit: ENTRIES }, FROM_DISK);
  const entries = page.data?.entries.filter(({ at }) => !before || (at && Date.parse(at) <= Date.parse(before)));
  const open = () => navigate("sessions", { session: sessionKey, request });
  useKeys({ o: open });
  return (
    <Section
      title={t("Just before this")}
      aside={
        <button className="link quiet" onClick={open}>
          {t("Open transcript")} <Keys keys="o" silent />
        </button>
      }
    >
      {page.error && <AgentText className="block muted" text={page.error.message} />}
      {entries?.length === 0 && (
        <p className="muted">
          {page.data?.entries.length ? t("The conversation has moved on since.") : t("The transcript has nothing yet.")}
        </p>
      )}
      <ol className="entries brief">
        {leadUp(entries ?? [], summary).map((entry) => (
          <Entry key={entry.id} entry={entry} brief />
        ))}
      </ol>
    </Section>
  );
}
