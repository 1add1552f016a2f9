import { useState } from "react";
import type { Friend, LinkStatus } from "../api/generated";
import { useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { act, toast } from "../app/toasts";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { Confirm } from "../components/Dialog";
import { Fact, Section } from "../components/Facts";
import { ErrorLine, Unread } from "../components/States";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { sessionTitle } from "../text/words";
import { LEVELS, presenceOf } from "./machines";
import { ShareList } from "./Sharing";

export function standingOf(friend: Friend): string {
  switch (friend.status) {
    case "received":
      return t("Wants to be your friend");
    case "sent":
      return friend.undelivered ? t("Your request is not delivered yet") : t("Has your request");
    case "blocked":
      return t("Blocked");
    case "friend":
      return presenceOf(friend);
  }
}

function Fingerprints({ theirs, yours }: { theirs: string; yours?: string | null }) {
  return (
    <Section title={t("Fingerprints")} note={t("Anyone can choose any name. Compare these in person or on a call")}>
      <dl className="facts">
        <Fact label={t("Theirs")}>
          <span className="code fingerprint">{theirs}</span>
        </Fact>
        {yours && (
          <Fact label={t("Yours")}>
            <span className="code fingerprint">{yours}</span>
          </Fact>
        )}
      </dl>
    </Section>
  );
}

export function FriendDetail({ friend, status }: { friend: Friend; status: LinkStatus }) {
  const { id, name } = friend;
  const [ending, setEnding] = useState<"friend.remove" | "friend.block" | null>(null);
  const remove = () => void act("friend.remove", { id });
  const block = <Button label={t("Block")} tone="quiet" onClick={() => setEnding("friend.block")} />;
  const buttons = {
    received: (
      <>
        <Button label={t("Accept")} tone="primary" onClick={() => void act("friend.accept", { id })} />
        <Button label={t("Decline request")} onClick={remove} />
        {block}
      </>
    ),
    friend: (
      <>
        <Button label={t("Remove")} onClick={() => setEnding("friend.remove")} />
        {block}
      </>
    ),
    sent: <Button label={t("Withdraw request")} onClick={remove} />,
    blocked: <Button label={t("Unblock")} onClick={remove} />,
  };
  return (
    <>
      <DetailHeader path={[name]} />
      <DetailBody>
        <Headline title={name}>
          <span>{standingOf(friend)}</span>
        </Headline>
        {friend.problem && <ErrorLine text={friend.problem} />}
        <Fingerprints theirs={friend.fingerprint} yours={status.fingerprint} />
        {friend.status === "friend" && <SharedWith friend={friend} />}
      </DetailBody>
      <footer className="action-bar">
        <div className="buttons">{buttons[friend.status]}</div>
        <p className="hints">
          <Consequence text={t("A friend sees nothing until you share a session.")} />
        </p>
      </footer>
      {ending && (
        <Confirm
          title={ending === "friend.block" ? t("Block this person?") : t("Remove this friend?")}
          label={ending === "friend.block" ? t("Block") : t("Remove")}
          onConfirm={() => void act(ending, { id })}
          onClose={() => setEnding(null)}
        >
          <AgentText
            text={
              ending === "friend.block"
                ? t("All sharing with {name} ends, and their requests are dropped from now on.", { name })
                : t("All sharing with {name} ends, in both directions.", { name })
            }
          />
        </Confirm>
      )}
    </>
  );
}

function SharedWith({ friend }: { friend: Friend }) {
  const shares = useRead("share.list", {}).data?.filter(({ friend_id }) => friend_id === friend.id) ?? [];
  const theirs =
    useRead("session.list", {}).data?.filter(({ machine }) => machine?.id === friend.id && machine.share) ?? [];
  return (
    <>
      <Section title={t("You share")}>
        {shares.length === 0 && <p className="muted">{t("Nothing. To share a session, open it under Sessions.")}</p>}
        <ShareList shares={shares} titleOf={({ label }) => label} />
      </Section>
      <Section title={t("Shared with you")}>
        {theirs.length === 0 && <p className="muted">{t("Nothing.")}</p>}
        <ul className="shares">
          {theirs.map((session) => (
            <li key={session.key}>
              <div>
                <AgentText className="strong" text={sessionTitle(session)} line />
                <p className="muted">{LEVELS[session.machine?.share ?? "view"].label}</p>
              </div>
              <Button label={t("Open")} onClick={() => navigate("sessions", { session: session.key })} />
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

interface Stranger {
  code: string;
  name: string;
  fingerprint: string;
  onSent: () => void;
}

export function StrangerDetail({ code, name, fingerprint, onSent }: Stranger) {
  async function ask() {
    const friend = await act("friend.add", { code });
    if (!friend) return;
    const text =
      friend.status === "friend"
        ? t("{name} is your friend.", { name: friend.name })
        : t("Your request is on its way to {name}.", { name: friend.name });
    toast({ text });
    onSent();
  }
  return (
    <>
      <DetailHeader path={[name]} />
      <DetailBody>
        <Headline title={name} />
        <Fingerprints theirs={fingerprint} />
      </DetailBody>
      <footer className="action-bar">
        <div className="buttons">
          <Button label={t("Send a friend request")} tone="primary" onClick={() => void ask()} />
        </div>
        <p className="hints">
          <Consequence text={t("They see your name and your fingerprint.")} />
        </p>
      </footer>
    </>
  );
}

export function CodeDetail({ code, onSent }: { code: string; onSent: () => void }) {
  const read = useRead("friend.lookup", { code });
  return read.data ? <StrangerDetail {...read.data} onSent={onSent} /> : <Unread read={read} what={t("the code")} />;
}
