import type { Question, RequestDetail } from "../api/generated";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { TerminalText } from "../text/TerminalText";
import { questionsOf } from "./choices";

/** An adapter may put this in the question's place, for surfaces that show no excerpt. */
const UNREAD = /^The question could not be read\./;

export function Excerpt({ question: { text, context } }: { question: Question }) {
  if (!context) return null;
  return (
    <div className="excerpt">
      {!UNREAD.test(text) && <p className="muted">{t("The question could not be read.")}</p>}
      <TerminalText label={t("Terminal excerpt")} text={context} />
    </div>
  );
}

function answerTo({ response, choices }: RequestDetail, index: number): string | undefined {
  if (response?.type === "answer") return response.answers[index]?.join(", ");
  // A confirmation is answered by the choice itself.
  if (response?.type === "hand_back" || !choices.some((choice) => choice.response === "approve")) return undefined;
  return choices.find((choice) => choice.response === response?.type)?.label;
}

/** Questions with nothing to fill in: a confirmation, one for the terminal, or one that is settled. */
export function QuestionText({ request }: { request: RequestDetail }) {
  return questionsOf(request).map((question, index) => {
    const answer = answerTo(request, index);
    return (
      <div key={index} className="question-text">
        <AgentText className="block asked" text={question.text} />
        <Excerpt question={question} />
        {question.options.length > 0 && (
          <ul className="supporting">
            {question.options.map(({ key, label }, option) => (
              <li key={option}>
                <AgentText className="option-number" text={key ?? String(option + 1)} line />
                <AgentText text={label} line />
              </li>
            ))}
          </ul>
        )}
        {answer && <AgentText className="block" text={t("Answer: {answer}", { answer })} />}
      </div>
    );
  });
}
