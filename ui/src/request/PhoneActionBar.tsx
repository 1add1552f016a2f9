import { Ellipsis } from "lucide-react";
import type { Choice, RequestDetail } from "../api/generated";
import { Button } from "../components/Button";
import { ChoiceConsequence } from "../components/Consequence";
import { Menu } from "../components/Menu";
import { RiskMark } from "../components/RiskMark";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { controlsOf, idOf, reachesOf } from "./choices";
import type { Answering } from "./useAnswer";

/** The primary choice and its opposite, under the thumb. The others are in a sheet. */
export function PhoneActionBar({ request, answering }: { request: RequestDetail; answering: Answering }) {
  const { ready, choose } = answering;
  const [primary, ...others] = controlsOf(request).map(({ choice }) => choice);
  const opposite =
    others.find(({ response, input }) => response === "reject" && !input) ??
    others.find(({ response }) => response === "reject" || response === "request_changes");
  const pinned = [primary, opposite].flatMap((choice) => choice ?? []);
  const canChoose = (choice: Choice) => (choice.input === "answers" ? answering.canSubmit(choice) : ready);
  const rest = [
    ...reachesOf(request).map((offer) => ({
      label: <AgentText text={t("Don’t ask again: {what}", { what: offer.label })} line />,
      description: <AgentText className="block code pattern" text={offer.pattern} />,
      run: () => answering.setGranting(offer.reach),
    })),
    ...request.choices
      .filter((choice) => !pinned.includes(choice))
      .map((choice) => ({
        label: (
          <>
            {choice.label} {choice.confirm && <RiskMark risk="high" long />}
          </>
        ),
        description: choice.consequence,
        run: () => choose(choice),
      })),
  ];
  return (
    <footer className="action-bar">
      {pinned.map((choice) => !choice.input && <ChoiceConsequence key={idOf(choice)} choice={choice} />)}
      <div className="buttons thumbs" role="group" aria-label={t("Answers")}>
        {pinned.map((choice) => (
          <Button
            key={idOf(choice)}
            label={choice.label}
            tone={choice === primary ? "primary" : "plain"}
            unavailable={!canChoose(choice)}
            onClick={() => choose(choice)}
          />
        ))}
        {rest.length > 0 && (
          <Menu
            side="top"
            heading={t("Other answers")}
            trigger={<Button label={t("Other answers")} icon={<Ellipsis />} iconOnly unavailable={!ready} />}
            items={rest}
          />
        )}
      </div>
    </footer>
  );
}
