import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { ListFilter, Settings2, ShieldX } from "lucide-react";
import { useState } from "react";
import { askerOf } from "../agents/askers";
import { call } from "../api/client";
import type { Event, ExportFormat, HistoryItem } from "../api/generated";
import { onPhone } from "../api/place";
import type { ScreenProps } from "../app/navigation";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { toastSaved } from "../components/CopyButton";
import { DetailPane } from "../components/DetailPane";
import { Menu } from "../components/Menu";
import { Row } from "../components/Row";
import { type Group, RowList } from "../components/RowList";
import { SearchField } from "../components/SearchField";
import { Empty, ErrorLine, Unread } from "../components/States";
import { useSelection } from "../components/useSelection";
import { t } from "../i18n/t";
import { SUBJECT_ICONS, Summary } from "../request/RequestLine";
import { clock, day } from "../text/time";
import { actorName, eventName } from "../text/words";
import { HistoryDetail } from "./HistoryDetail";
import { WaitingChart } from "./WaitingChart";

const PAGE = 100;

interface Filter {
  label: string;
  event?: Event;
  automatic?: boolean;
}

const EVERYTHING: Filter = { label: t("Everything") };
const FILTERS: Filter[] = [
  EVERYTHING,
  { label: t("Automatic"), automatic: true },
  { label: t("Not automatic"), automatic: false },
  { label: t("Allowed or approved"), event: "approved" },
  { label: t("Denied or rejected"), event: "rejected" },
  { label: t("Canceled"), event: "canceled" },
  { label: t("Failed"), event: "failed" },
  { label: t("Direct actions"), event: "performed" },
  { label: t("Refused"), event: "refused" },
];

const idOf = ({ seq }: HistoryItem) => String(seq);

function byDay(items: HistoryItem[]): Group<HistoryItem>[] {
  const days = new Map<string, Group<HistoryItem>>();
  for (const item of items) {
    const date = new Date(item.at).toDateString();
    const group = days.get(date) ?? { title: day(item.at), items: [] };
    group.items.push(item);
    days.set(date, group);
  }
  return [...days.values()];
}

function HistoryLine({ item }: { item: HistoryItem }) {
  const { request } = item;
  // The entry is of the decision, but what was allowed may have failed since.
  const event = item.event === "approved" && request?.state === "failed" ? "failed" : item.event;
  const failed = event === "failed" || event === "refused";
  return (
    <Row
      icon={request ? SUBJECT_ICONS[request.subject_kind] : failed ? ShieldX : Settings2}
      title={<Summary text={item.summary} kind={request?.subject_kind} />}
      sample={request?.sample}
      time={clock(item.at)}
      context={[request?.project, request && askerOf(request), actorName(item.actor)]}
      status={<span className={failed ? "risk-high" : "supporting"}>{eventName(event, request)}</span>}
    />
  );
}

export function HistoryScreen({ params }: ScreenProps) {
  const [query, setQuery] = useState("");
  const [filter, setFilter] = useState(EVERYTHING);
  const args = { query: query.trim() || undefined, event: filter.event, automatic: filter.automatic };
  const pages = useInfiniteQuery({
    queryKey: ["history.list", args, "pages"],
    queryFn: ({ pageParam }) => call("history.list", { ...args, before: pageParam, limit: PAGE }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page[PAGE - 1]?.seq,
    placeholderData: keepPreviousData,
  });
  const groups = byDay(pages.data?.pages.flat() ?? []);
  const items = groups.flatMap((group) => group.items);
  const selection = useSelection(items.map(idOf), params.request);
  const selected = items.find((item) => idOf(item) === selection.id || (item.request_id ?? undefined) === selection.id);
  const filtered = args.query !== undefined || filter !== EVERYTHING;
  const canLoadMore = pages.hasNextPage && !pages.isFetching && !pages.isError;
  function showEverything() {
    setQuery("");
    setFilter(EVERYTHING);
  }
  async function exportAs(format: ExportFormat) {
    const file = await act("history.export", { format, ...args });
    if (file) toastSaved(file.path);
  }
  return (
    <>
      <section className="list-pane" aria-label={t("History")}>
        <header className="pane-header">
          <h1>{t("History")}</h1>
          <SearchField label={t("Search history")} compact value={query} onChange={setQuery} />
          <Menu
            align="end"
            trigger={
              <button className="link quiet filter">
                <ListFilter />
                <span className="clip">{filter.label}</span>
              </button>
            }
            items={FILTERS.map((other) => ({ label: other.label, run: () => setFilter(other) }))}
          />
        </header>
        <div className="history-summary">
          <h2 className="visually-hidden">{t("Summary")}</h2>
          <WaitingChart
            height={32}
            aside={
              !onPhone && (
                <Menu
                  align="end"
                  heading={filtered ? t("Save the matching entries as") : t("Save the whole history as")}
                  trigger={<button className="link">{t("Export")}</button>}
                  items={[
                    { label: "CSV", run: () => void exportAs("csv") },
                    { label: "JSON Lines", run: () => void exportAs("jsonl") },
                  ]}
                />
              )
            }
          />
        </div>
        {!pages.data && <Unread read={pages} what={t("the history")} />}
        {pages.data && pages.error && <ErrorLine text={pages.error.message} />}
        {pages.data && items.length === 0 && (
          <Empty title={filtered ? t("Nothing matches") : t("No history yet")}>
            {filtered ? (
              <Button label={t("Show everything")} onClick={showEverything} />
            ) : (
              <p>{t("Every decision is recorded here: who made it, where and when.")}</p>
            )}
          </Empty>
        )}
        {items.length > 0 && (
          <RowList
            label={t("History")}
            groups={groups}
            selection={{ ...selection, id: selected ? idOf(selected) : null }}
            idOf={idOf}
            draw={(item) => <HistoryLine item={item} />}
            onNearEnd={canLoadMore ? () => void pages.fetchNextPage({ cancelRefetch: false }) : undefined}
          />
        )}
      </section>
      <DetailPane label={t("Selected entry")}>
        {selection.id && (
          <HistoryDetail key={selection.id} item={selected} request={selected ? selected.request?.id : selection.id} />
        )}
      </DetailPane>
    </>
  );
}
