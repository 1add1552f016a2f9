import { useInfiniteQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { RequestRow, TranscriptEntry } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Unread } from "../components/States";
import { useSelection } from "../components/useSelection";
import { t } from "../i18n/t";
import { RequestCard } from "../request/RequestCard";
import { RequestLine } from "../request/RequestLine";
import { Entry } from "./Entry";
import { useScrollAnchor } from "./useScrollAnchor";

const PAGE = 80;

/** Puts each request before the first entry that is later than it. */
function interleave(entries: TranscriptEntry[], requests: RequestRow[]): (TranscriptEntry | RequestRow)[] {
  const waiting = [...requests].sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  const lines = entries.flatMap((entry) => {
    const earlier = waiting.filter(({ created_at }) => entry.at && Date.parse(created_at) < Date.parse(entry.at));
    return [...waiting.splice(0, earlier.length), entry];
  });
  return [...lines, ...waiting];
}

export function Transcript({
  sessionKey,
  wanted,
  isAFriends,
}: {
  sessionKey: string;
  wanted?: string;
  isAFriends: boolean;
}) {
  const pages = useInfiniteQuery({
    queryKey: ["session.transcript", { session_id: sessionKey }, "pages"],
    queryFn: ({ pageParam }) => call("session.transcript", { session_id: sessionKey, before: pageParam, limit: PAGE }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ earlier }) => earlier,
    ...FROM_DISK,
  });
  const inInbox = useRead("inbox.get", {}).data?.requests ?? [];
  // What only the friend can answer is not in this inbox.
  const shared = useRead("request.list", { session_id: sessionKey }, { enabled: isAFriends }).data;
  const open = shared ?? inInbox.filter(({ session_key }) => session_key === sessionKey);
  // Only one request is unfolded at a time, so it is clear which one the keys answer.
  const selection = useSelection(
    open.map(({ id }) => id),
    wanted,
  );
  const selected = useRead("request.get", { id: selection.id ?? "" }, { enabled: selection.id !== null }).data;
  const requests = selected && !open.some(({ id }) => id === selected.id) ? [...open, selected] : open;
  const entries = [...(pages.data?.pages ?? [])].reverse().flatMap((page) => page.entries);
  const lines = interleave(entries, requests);
  const { scroller, content } = useScrollAnchor(selected && !pages.isPending ? selected.id : null);

  return (
    <div className="scroll" ref={scroller} tabIndex={0} role="group" aria-label={t("Transcript")}>
      {pages.hasNextPage && (
        <Button
          className="earlier"
          label={t("Show earlier")}
          unavailable={pages.isFetchingNextPage}
          onClick={() => void pages.fetchNextPage()}
        />
      )}
      {(pages.isPending || pages.isError) && <Unread read={pages} what={t("the transcript")} />}
      {pages.isSuccess && lines.length === 0 && <p className="state">{t("The transcript has nothing yet.")}</p>}
      <ol className="entries" ref={content}>
        {lines.map((line) => {
          if ("type" in line) return <Entry key={line.id} entry={line} />;
          return (
            <li key={line.id} className="in-place" data-request={line.id}>
              {line.id === selection.id ? (
                <RequestCard id={line.id} deliberate={false} inTranscript />
              ) : (
                <button className="row" onClick={() => selection.select(line.id)}>
                  <RequestLine request={line} />
                </button>
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
