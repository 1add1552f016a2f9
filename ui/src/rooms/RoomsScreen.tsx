import { CircleCheck, CircleHelp, CircleStop, MessagesSquare } from "lucide-react";
import { useState } from "react";
import type { RoomSummary } from "../api/generated";
import { onPhone } from "../api/place";
import { useRead } from "../api/reads";
import { navigate, type ScreenProps } from "../app/navigation";
import { Button } from "../components/Button";
import { DetailPane } from "../components/DetailPane";
import { Row } from "../components/Row";
import { RowList } from "../components/RowList";
import { SearchField } from "../components/SearchField";
import { Empty, Unread } from "../components/States";
import { useSelection } from "../components/useSelection";
import { WholePane } from "../components/WholePane";
import { t } from "../i18n/t";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { matches } from "../text/search";
import { RoomView } from "./RoomView";
import { standingOf } from "./words";

export function RoomsScreen({ params }: ScreenProps) {
  const rooms = useRead("room.list", {});
  if (!rooms.data) return <Unread read={rooms} what={t("the rooms")} />;
  if (rooms.data.length > 0) return <Rooms rooms={rooms.data} wanted={params.room} />;
  return (
    <WholePane title={t("Rooms")}>
      <Empty title={t("No rooms yet")}>
        <p>
          {t("In a room, your agent works something out with someone else’s, and asks you at the edge of your limits.")}
        </p>
        {!onPhone && (
          <div className="buttons">
            <Button
              label={t("Install the skill")}
              tone="primary"
              onClick={() => navigate("prompts", { install: "sayso:rooms" })}
            />
            <Button label={t("Choose a relay")} onClick={() => navigate("settings", { section: "rooms" })} />
          </div>
        )}
      </Empty>
    </WholePane>
  );
}

function iconOf({ status, asks_owner, outcome }: RoomSummary) {
  if (status === "open") return asks_owner ? CircleHelp : MessagesSquare;
  return status === "closed" && outcome === "agreement" ? CircleCheck : CircleStop;
}

function Rooms({ rooms, wanted }: { rooms: RoomSummary[]; wanted?: string }) {
  const [query, setQuery] = useState("");
  const found = rooms.filter(({ topic }) => matches(query, [topic]));
  const groups = [
    { title: t("In progress"), items: found.filter(({ status }) => status === "open") },
    { title: t("Ended"), items: found.filter(({ status }) => status !== "open") },
  ].map((group) => ({ ...group, count: group.items.length }));
  const selection = useSelection(
    groups.flatMap(({ items }) => items.map(({ key }) => key)),
    wanted,
  );
  const selected = rooms.find(({ key }) => key === selection.id);
  return (
    <>
      <section className="list-pane" aria-label={t("Rooms")}>
        <header className="pane-header">
          <h1>{t("Rooms")}</h1>
          <SearchField label={t("Search rooms")} compact value={query} onChange={setQuery} />
        </header>
        {found.length === 0 ? (
          <Empty title={t("Nothing matches")} />
        ) : (
          <RowList
            label={t("Rooms")}
            groups={groups}
            selection={selection}
            idOf={({ key }) => key}
            draw={(room) => (
              <Row
                icon={iconOf(room)}
                title={<AgentText text={room.topic} line />}
                time={<Age since={room.last_seen_at} />}
                context={[standingOf(room)]}
                status={room.role === "host" ? t("Host") : t("Guest")}
              />
            )}
          />
        )}
      </section>
      <DetailPane label={t("Selected room")}>
        {selected && <RoomView key={selected.key} summary={selected} />}
      </DetailPane>
    </>
  );
}
