import type { Brief } from "../api/generated";
import { Section } from "../components/Facts";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";

/** What comes before a room's question. */
export function BriefView({ brief: { topic, background, recommendation, limits } }: { brief: Brief }) {
  return (
    <>
      <AgentText className="block supporting" text={t("In the room “{topic}”", { topic })} />
      {background && (
        <Section title={t("Background")} note={t("In the agent’s words")} ruled={false}>
          <FoldedText className="quote" text={background} lines={8} />
        </Section>
      )}
      {recommendation && (
        <Section title={t("The agent recommends")} ruled={false}>
          <FoldedText className="quote" text={recommendation} lines={4} />
        </Section>
      )}
      {limits.length > 0 && (
        <div className="panel">
          <p className="strong risk-medium">{t("Approving lets the agent go beyond this limit of yours:")}</p>
          {limits.map((limit) => (
            <AgentText key={limit} className="block" text={limit} />
          ))}
        </div>
      )}
    </>
  );
}
