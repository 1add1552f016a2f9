import { ChevronDown, ChevronUp } from "lucide-react";
import { Fragment, useState } from "react";
import type { Choice, RequestDetail } from "../api/generated";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { ChoiceConsequence, Consequence } from "../components/Consequence";
import { Menu } from "../components/Menu";
import { RiskMark } from "../components/RiskMark";
import { Sentence } from "../i18n/Sentence";
import { t } from "../i18n/t";
import { Keys, spokenKeys } from "../keys/Keys";
import { useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { counted } from "../text/words";
import { type Control, controlsOf, optionKeys, questionsOf, reachesOf, takesAnswers } from "./choices";
import { answerOf } from "./drafts";
import type { Answering } from "./useAnswer";

interface Props {
  request: RequestDetail;
  answering: Answering;
}

type MenuName = "grants" | Choice["response"];

export function ActionBar({ request, answering }: Props) {
  const { ready, choose } = answering;
  const [menu, setMenu] = useState<MenuName | null>(null);
  const controls = controlsOf(request);
  const primary = controls[0]?.choice;
  const reaches = reachesOf(request);
  const offersGrants = reaches.length > 0;
  const suggestion =
    offersGrants && request.allowed_before
      ? t("You have allowed this {times}. “Don’t ask again” would spare you the next.", {
          times: counted(request.allowed_before, "time"),
        })
      : null;
  const hint = takesAnswers(request) ? null : (suggestion ?? request.no_grant_because ?? primary?.consequence);
  // What one press decides says beforehand what follows. The other choices do so in their menu or their field.
  const unsaid = controls
    .map(({ choice }) => choice)
    .filter(({ response, input }) => response !== "hand_back" && (!input || input === "answers"))
    .filter(({ consequence }) => consequence !== hint);
  const hasVariants = (response: MenuName) =>
    controls.some(({ choice, variants }) => choice.response === response && variants.length > 0);
  const open = (name: MenuName) => {
    if (ready && (name === "grants" || hasVariants(name))) setMenu(name);
  };
  const menuState = (name: MenuName) => ({
    side: "top" as const,
    open: menu === name,
    onOpenChange: (opened: boolean) => (opened ? open(name) : setMenu((shown) => (shown === name ? null : shown))),
  });

  const explainHighRisk = () =>
    toast({ text: t("High risk takes {keys}, or a click.", { keys: spokenKeys("mod+enter") }) });
  useKeys({
    a: primary?.response === "approve" && request.risk === "high" ? explainHighRisk : undefined,
    // This key means yes. Where only a denial is on offer, it does nothing.
    "mod+enter": primary && primary.response !== "reject" ? () => choose(primary) : undefined,
    ...Object.fromEntries(
      controls.flatMap(({ choice, keys }) => (keys ? [[keys, () => choose(choice)] as const] : [])),
    ),
    "shift+a": () => open(offersGrants ? "grants" : "approve"),
    "shift+d": () => open("reject"),
  });

  function drawControl({ choice, keys, variants }: Control) {
    const tone = choice === primary ? "primary" : choice.response === "hand_back" ? "quiet" : "plain";
    const button = (
      <Button
        label={choice.label}
        tone={tone}
        keys={keys}
        title={choice.consequence ?? undefined}
        unavailable={choice.input === "answers" ? !answering.canSubmit(choice) : !ready}
        onClick={() => choose(choice)}
      />
    );
    if (variants.length === 0) return button;
    const label = choice.response === "approve" ? t("Other ways to approve") : t("Other ways to deny");
    return (
      <div className="split">
        {button}
        <Menu
          {...menuState(choice.response)}
          heading={label}
          trigger={<Button label={label} tone={tone} icon={<ChevronUp />} iconOnly unavailable={!ready} />}
          items={variants.map((variant) => ({
            label: (
              <>
                {variant.label} {variant.confirm && <RiskMark risk="high" long />}
              </>
            ),
            description: variant.consequence,
            run: () => choose(variant),
          }))}
        />
      </div>
    );
  }

  const grants = offersGrants ? (
    <Menu
      {...menuState("grants")}
      heading={t("Allow, and don’t ask again about")}
      trigger={<Button label={t("Don’t ask again")} icon={<ChevronDown />} unavailable={!ready} />}
      items={reaches.map((offer) => ({
        label: <AgentText text={offer.label} line />,
        description: <AgentText className="block code pattern" text={offer.pattern} />,
        run: () => answering.setGranting(offer.reach),
      }))}
    />
  ) : (
    request.no_grant_because && (
      <Button label={t("Don’t ask again")} className="withheld" icon={<ChevronDown />} unavailable />
    )
  );

  return (
    <footer className="action-bar">
      <div className="buttons" role="group" aria-label={t("Answers")}>
        {controls.map((control, index) => (
          <Fragment key={index}>
            {drawControl(control)}
            {index === 0 && grants}
          </Fragment>
        ))}
      </div>
      <div className="bar-notes">
        <div>
          {takesAnswers(request) && <QuestionHints request={request} answering={answering} />}
          {hint && (
            <p className="hints">
              <Consequence text={hint} />
            </p>
          )}
          {unsaid.map((choice) => (
            <ChoiceConsequence key={choice.label} choice={choice} />
          ))}
        </div>
        {!takesAnswers(request) && (offersGrants || hasVariants("approve")) && (
          <p className="hints hint-end">
            <span>
              <Keys keys="shift+a" /> {offersGrants ? t("don’t ask again") : t("other ways to approve")}
            </span>
          </p>
        )}
      </div>
    </footer>
  );
}

function QuestionHints({ request, answering }: Props) {
  const questions = questionsOf(request);
  const answered = questions.filter((question, index) => answerOf(question, answering.draft.picks[index]).length > 0);
  const [first, ...rest] = questions
    .map((question) =>
      optionKeys(question)
        .slice(0, question.options.length)
        .flatMap((key) => key ?? []),
    )
    .reduce((most, keys) => (keys.length > most.length ? keys : most), []);
  const last = rest.at(-1);
  return (
    <p className="hints">
      {first && last && (
        <span>
          <Sentence
            text={t("{first} to {last} choose")}
            parts={{ first: <Keys keys={first} />, last: <Keys keys={last} /> }}
          />
        </span>
      )}
      {questions.length > 1 && (
        <>
          <span>
            <Keys keys="tab" /> {t("next question")}
          </span>
          <span className="hint-end">
            {t("{answered} of {total} answered", { answered: answered.length, total: questions.length })}
          </span>
        </>
      )}
    </p>
  );
}
