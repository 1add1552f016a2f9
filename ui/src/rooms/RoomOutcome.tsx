import type { RoomClose, RoomDetail, RoomRole } from "../api/generated";
import { Fact, Section } from "../components/Facts";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { OUTCOMES } from "./words";

export function RoomOutcome({ room: { ours, theirs, differences, role } }: { room: RoomDetail }) {
  return (
    <>
      {differences.length > 0 && (
        <div className="panel" role="status">
          <p className="strong risk-high">{t("The two sides’ closes disagree")}</p>
          {differences.map((difference) => (
            <AgentText key={difference} className="block" text={difference} />
          ))}
        </div>
      )}
      {ours && <Close title={t("Your agent’s close")} close={ours} role={role} />}
      {theirs && <Close title={t("The other side’s close")} close={theirs} role={role} />}
    </>
  );
}

function Close({ title, close, role }: { title: string; close: RoomClose; role: RoomRole }) {
  const whose = (owner: string) => {
    if (owner === role) return t("Next, for you");
    return owner === "host" || owner === "guest" ? t("Next, for them") : t("Next step");
  };
  const facts = [
    ...close.terms,
    ...close.unresolved.map(([item, reason]) => [t("Unresolved"), `${item}: ${reason}`] as const),
    ...close.next_steps.map(([step, owner]) => [whose(owner), step] as const),
  ];
  return (
    <Section title={title} note={OUTCOMES[close.outcome ?? ""]}>
      <div className="stack close">
        <FoldedText text={close.summary} />
        <dl className="facts">
          {facts.map(([label, value], index) => (
            <Fact key={index} label={<AgentText text={label} line />}>
              <AgentText text={value} />
            </Fact>
          ))}
        </dl>
      </div>
    </Section>
  );
}
