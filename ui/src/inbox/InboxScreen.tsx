import { ListFilter } from "lucide-react";
import { useMemo, useState } from "react";
import type { InboxView } from "../api/generated";
import { useRead } from "../api/reads";
import type { ScreenProps } from "../app/navigation";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { DetailPane } from "../components/DetailPane";
import { Menu } from "../components/Menu";
import { RowList } from "../components/RowList";
import { SearchField } from "../components/SearchField";
import { Empty, ErrorLine, Unread } from "../components/States";
import { useSelection } from "../components/useSelection";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { counted } from "../text/words";
import { Batch } from "./Batch";
import { InboxZero } from "./InboxZero";
import { ItemDetail } from "./ItemDetail";
import { ItemLine } from "./ItemLine";
import { type Filter, groupItems, isRequestId, type Item, projectsOf, twinKey } from "./items";
import { Pauses } from "./Pauses";
import { useBatch } from "./useBatch";
import "./inbox.css";

const NO_FILTER: Filter = { query: "", project: null };

export function InboxScreen({ params }: ScreenProps) {
  const inbox = useRead("inbox.get", {});
  if (!inbox.data) return <Unread read={inbox} what={t("the inbox")} />;
  return <Inbox inbox={inbox.data} wanted={params.request} problem={inbox.error} />;
}

const idOf = ({ id }: Item) => id;
const isOneLine = (item: Item) =>
  item.type === "notice" && !item.notice.machine && !item.notice.project && !item.notice.source && !item.notice.risk;

function listOf(inbox: InboxView, filter: Filter, separated: string[]) {
  const { blocking, approvals, turns, notices } = groupItems(inbox, filter, separated);
  const waiting = new Set(
    blocking.flatMap((item) =>
      item.type === "request" ? item.members.map(({ session_key, id }) => session_key ?? id) : [],
    ),
  );
  async function clearNotices() {
    if (notices.length === inbox.notices.length) await act("notice.dismiss", {});
    else for (const item of notices) if (item.type === "notice") await act("notice.dismiss", { id: item.notice.id });
  }
  const clearAll = (
    <button className="link quiet" onClick={() => void clearNotices()}>
      {t("Clear all")}
    </button>
  );
  const group = (title: string, members: Item[]) => ({ title, items: members, count: members.length });
  const groups = [
    {
      ...group(t("Blocking an agent"), blocking),
      aside: t("{agents} waiting", { agents: counted(waiting.size, "agent") }),
    },
    group(t("Approvals"), approvals),
    group(t("Your turn"), turns),
    { ...group(t("Notices"), notices), aside: clearAll },
  ];
  const items = groups.flatMap((one) => one.items);
  return { groups, items, ids: items.map(idOf) };
}

function Inbox({ inbox, wanted, problem }: { inbox: InboxView; wanted?: string; problem: Error | null }) {
  const [filter, setFilter] = useState(NO_FILTER);
  // A request that was asked for by id gets a row of its own.
  const [separated, setSeparated] = useState(() => inbox.requests.filter(({ id }) => id === wanted).map(twinKey));
  // Moving the selection draws again, and must not cost more in a longer list.
  const { groups, items, ids } = useMemo(() => listOf(inbox, filter, separated), [inbox, filter, separated]);
  const selection = useSelection(ids, wanted, isRequestId);
  const batch = useBatch(inbox.requests, items, selection);
  const total = inbox.requests.length + inbox.your_turn.length + inbox.notices.length;
  if (total === 0 && selection.id === null && !problem) {
    // A filter left behind would hide the next arrival.
    if (filter !== NO_FILTER) setFilter(NO_FILTER);
    return <InboxZero />;
  }

  return (
    <>
      <section className="list-pane" aria-label={t("Inbox")}>
        <header className="pane-header">
          <h1>{t("Inbox")}</h1>
          <SearchField
            label={t("Search the inbox")}
            compact
            value={filter.query}
            onChange={(query) => setFilter({ ...filter, query })}
          />
          <Menu
            align="end"
            trigger={
              <button className="link quiet filter">
                <ListFilter />
                <AgentText className="clip" text={filter.project ?? t("All projects")} line />
              </button>
            }
            items={[null, ...projectsOf(inbox)].map((project) => ({
              label: <AgentText text={project ?? t("All projects")} line />,
              run: () => setFilter({ ...filter, project }),
            }))}
          />
        </header>
        <Pauses />
        {problem && <ErrorLine text={t("This list may be out of date. {message}", { message: problem.message })} />}
        {items.length === 0 && total > 0 ? (
          <Empty title={t("Nothing matches")}>
            <p>{t("The filter hides {items}.", { items: counted(total, "item") })}</p>
            <Button label={t("Show everything")} onClick={() => setFilter(NO_FILTER)} />
          </Empty>
        ) : (
          <RowList
            label={t("Inbox")}
            selection={selection}
            idOf={idOf}
            draw={(item) => <ItemLine item={item} ticked={batch.has(item)} />}
            ticks={batch}
            isOneLine={isOneLine}
            groups={groups}
          />
        )}
      </section>
      <DetailPane label={t("Selected item")}>
        {batch.rows.length > 0 ? (
          <Batch rows={batch.rows} onDone={batch.clear} />
        ) : (
          <ItemDetail
            items={items}
            selection={{ ...selection, deliberate: batch.cardIsDeliberate }}
            onSeparate={(request) => setSeparated([...separated, twinKey(request)])}
          />
        )}
      </DetailPane>
    </>
  );
}
