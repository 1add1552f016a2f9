import { Ban, CircleUser, KeyRound, Radar, Send, User, UserPlus } from "lucide-react";
import { useState } from "react";
import type { Friend, LinkStatus } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { navigate, type Params, type ScreenProps } from "../app/navigation";
import { Button } from "../components/Button";
import { DetailPane } from "../components/DetailPane";
import { Row } from "../components/Row";
import { RowList } from "../components/RowList";
import { SearchField } from "../components/SearchField";
import { Empty, ErrorLine, Unread } from "../components/States";
import { useSelection } from "../components/useSelection";
import { WholePane } from "../components/WholePane";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { groupPeople, type Person } from "./people";
import { CodeDetail, FriendDetail, standingOf, StrangerDetail } from "./PersonDetail";
import { YouDetail } from "./YouDetail";

const ICONS = { received: UserPlus, friend: User, sent: Send, blocked: Ban };

export function FriendsScreen({ params }: ScreenProps) {
  const status = useRead("link.status", {});
  const friends = useRead("friend.list", {});
  if (!status.data || !friends.data) return <Unread read={status.data ? friends : status} what={t("your friends")} />;
  if (status.data.id || friends.data.length > 0)
    return <People status={status.data} friends={friends.data} params={params} />;
  return (
    <WholePane title={t("Friends")}>
      <Empty title={t("Let a teammate in on a session")}>
        <p>{t("A friend can view one session that you share, message it or answer it, and sees nothing else.")}</p>
        {status.data.problem && <ErrorLine text={status.data.problem} />}
        <Button
          label={t("Set up linking")}
          tone="primary"
          onClick={() => navigate("settings", { section: "machines" })}
        />
      </Empty>
    </WholePane>
  );
}

function PersonLine({ person, ownName }: { person: Person; ownName: string }) {
  const line = (icon: typeof User, name: string, about: string) => (
    <Row icon={icon} title={<AgentText text={name} line />} time={null} context={[about]} />
  );
  switch (person.type) {
    case "you":
      return line(CircleUser, ownName, t("Your name and invite code"));
    case "known":
      return line(ICONS[person.friend.status], person.friend.name, standingOf(person.friend));
    case "nearby":
      return line(Radar, person.found.name, t("On this network"));
    case "code":
      return line(KeyRound, t("The owner of this code"), t("Send a friend request"));
  }
}

function People({ status, friends, params }: { status: LinkStatus; friends: Friend[]; params: Params }) {
  const [query, setQuery] = useState("");
  const [looking, setLooking] = useState(false);
  // Nothing is asked of the network until the person looks for someone.
  const enabled = status.id !== null && (looking || query !== "");
  const nearby = useRead("friend.nearby", {}, { ...FROM_DISK, enabled, refetchOnWindowFocus: false });
  const groups = groupPeople(friends, nearby.data ?? [], query);
  const people = groups.flatMap(({ items }) => items);
  const selection = useSelection(
    people.map(({ id }) => id),
    friends.find(({ name }) => name === params.name)?.id,
  );
  const person = people.find(({ id }) => id === selection.id) ?? people[0];
  const look = () => (enabled ? void nearby.refetch() : setLooking(true));
  return (
    <>
      <section className="list-pane" aria-label={t("Friends")}>
        <header className="pane-header">
          <h1>{t("Friends")}</h1>
          <SearchField label={t("Search by name, or paste a code")} compact value={query} onChange={setQuery} />
        </header>
        {nearby.error && <ErrorLine text={nearby.error.message} />}
        {people.length === 0 ? (
          <Empty title={nearby.isFetching ? t("Looking nearby…") : t("Nobody matches")}>
            <p>{t("To find someone further away, paste their invite code.")}</p>
          </Empty>
        ) : (
          <RowList
            label={t("People")}
            groups={groups}
            selection={selection}
            idOf={({ id }) => id}
            draw={(one) => <PersonLine person={one} ownName={status.name} />}
          />
        )}
      </section>
      <DetailPane label={t("Selected person")}>
        {person?.type === "you" && <YouDetail status={status} nearby={nearby} onLook={look} onCode={setQuery} />}
        {person?.type === "known" && <FriendDetail key={person.id} friend={person.friend} status={status} />}
        {person?.type === "nearby" && <StrangerDetail {...person.found} onSent={() => setQuery("")} />}
        {person?.type === "code" && <CodeDetail code={person.code} onSent={() => setQuery("")} />}
      </DetailPane>
    </>
  );
}
