import { useState } from "react";
import type { Session, SharedSession, ShareLevel } from "../api/generated";
import { onPhone } from "../api/place";
import { useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { act, toast } from "../app/toasts";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Section } from "../components/Facts";
import { Empty, Unread } from "../components/States";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { HOUR, moment, SECOND } from "../text/time";
import { LEVELS } from "./machines";
import "./linking.css";

const LIFETIMES = [
  { hours: 1, label: t("1 hour") },
  { hours: 8, label: t("8 hours") },
  { hours: 24, label: t("1 day") },
  { hours: 7 * 24, label: t("1 week") },
];

export function ShareList({ shares, titleOf }: { shares: SharedSession[]; titleOf: (share: SharedSession) => string }) {
  return (
    <ul className="shares">
      {shares.map((share) => (
        <li key={share.session_key + share.friend_id}>
          <div>
            <AgentText className="strong" text={titleOf(share)} line />
            <p className="dotted">
              <span>{LEVELS[share.level].label}</span>
              <span>{t("Until {time}", { time: moment(share.expires_at) })}</span>
            </p>
          </div>
          <Button
            label={t("Stop sharing")}
            onClick={() => void act("session.unshare", { session_id: share.session_key, friend: share.friend_id })}
          />
        </li>
      ))}
    </ul>
  );
}

/** For a session of this inbox, while linking is on. It also says with whom the session is shared. */
export function ShareButton({ session }: { session: Session }) {
  const linking = useRead("settings.get", {}).data?.values["link.enabled"] ?? false;
  const enabled = linking && !onPhone && !session.machine && session.status !== "ended";
  const shares = useRead("share.list", {}, { enabled }).data?.filter((one) => one.session_key === session.key) ?? [];
  const [open, setOpen] = useState(false);
  useKeys({ s: enabled ? () => setOpen(true) : undefined });
  if (!enabled) return null;
  return (
    <>
      <Button
        label={shares.length > 0 ? t("Shared with {count}", { count: shares.length }) : t("Share")}
        keys="s"
        onClick={() => setOpen(true)}
      />
      {open && <ShareDialog session={session} shares={shares} onClose={() => setOpen(false)} />}
    </>
  );
}

function ShareDialog({ session, shares, onClose }: { session: Session; shares: SharedSession[]; onClose: () => void }) {
  const read = useRead("friend.list", {});
  const friends = read.data?.filter(({ status }) => status === "friend");
  const [chosen, setChosen] = useState<string | null>(null);
  const [level, setLevel] = useState<ShareLevel>("view");
  const [hours, setHours] = useState(8);
  const friend = chosen ?? (friends?.length === 1 ? friends[0]?.id : undefined);
  async function share() {
    const for_secs = (hours * HOUR) / SECOND;
    const shared = friend && (await act("session.share", { session_id: session.key, friend, level, for_secs }));
    if (!shared) return;
    toast({ text: t("Shared with {name}.", { name: shared.friend_name }) });
    onClose();
  }
  return (
    <Dialog
      title={t("Share this session")}
      onClose={onClose}
      buttons={
        <>
          <Button label={t("Cancel")} onClick={onClose} />
          <Button label={t("Share")} tone="primary" unavailable={!friend} onClick={() => void share()} />
        </>
      }
    >
      {!friends && <Unread read={read} what={t("your friends")} />}
      {friends?.length === 0 && (
        <Empty title={t("No friends yet")}>
          <Button label={t("Add a friend")} onClick={() => navigate("friends")} />
        </Empty>
      )}
      {friends && friends.length > 0 && (
        <div className="stack close share-form">
          {shares.length > 0 && (
            <Section title={t("Shared now")}>
              <ShareList shares={shares} titleOf={({ friend_name }) => friend_name} />
            </Section>
          )}
          <fieldset>
            <legend>{t("With")}</legend>
            {friends.map(({ id, name }) => (
              <label key={id}>
                <input type="radio" name="friend" checked={id === friend} onChange={() => setChosen(id)} />
                <AgentText text={name} line />
              </label>
            ))}
          </fieldset>
          <fieldset>
            <legend>{t("They can")}</legend>
            {(["view", "message", "answer"] as const).map((one) => (
              <label key={one}>
                <input type="radio" name="level" checked={one === level} onChange={() => setLevel(one)} />
                <span>{LEVELS[one].label}</span> <span className="muted">{LEVELS[one].about}</span>
              </label>
            ))}
          </fieldset>
          <fieldset>
            <legend>{t("Until the session ends, and for at most")}</legend>
            <div className="segments">
              {LIFETIMES.map((one) => (
                <Button
                  key={one.hours}
                  label={one.label}
                  aria-pressed={one.hours === hours}
                  onClick={() => setHours(one.hours)}
                />
              ))}
            </div>
          </fieldset>
        </div>
      )}
    </Dialog>
  );
}
