import { type KeyboardEvent, useRef, useState } from "react";
import type { Question, RequestDetail } from "../api/generated";
import { t } from "../i18n/t";
import { isField, isSend, keyName, useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { optionKeys, questionsOf } from "./choices";
import { answerOf, NO_PICKS, pick, type Picks } from "./drafts";
import { Excerpt } from "./QuestionText";
import type { Answering } from "./useAnswer";
import "./questions.css";

/** Focusing alone scrolls no further than the caret, which hides the rest of the question. */
function reveal(input: HTMLInputElement | undefined) {
  input?.closest("fieldset")?.scrollIntoView({ block: "nearest" });
  input?.focus();
}

export function Questions({ request, answering }: { request: RequestDetail; answering: Answering }) {
  const questions = questionsOf(request);
  const { draft, updateDraft, ready } = answering;
  const [current, setCurrent] = useState(0);
  const form = useRef<HTMLDivElement>(null);
  const setPicks = (index: number, picks: Picks) => updateDraft({ picks: { ...draft.picks, [index]: picks } });
  const fieldset = (index: number) => form.current?.querySelectorAll("fieldset")[index];

  const asked = questions[current];
  function choose(option: number) {
    if (!ready || !asked) return;
    const own = option === asked.options.length;
    setPicks(current, pick(asked, draft.picks[current] ?? NO_PICKS, option));
    const inputs = fieldset(current)?.querySelectorAll("input");
    reveal(inputs?.[own ? inputs.length - 1 : option]);
  }
  const keys = asked ? optionKeys(asked) : [];
  useKeys(Object.fromEntries(keys.flatMap((key, option) => (key ? [[key, () => choose(option)] as const] : []))));

  function onKeyDown(event: KeyboardEvent) {
    const sender = request.choices.find(({ input }) => input === "answers");
    const next = fieldset(current + 1)?.querySelector("input");
    if (isSend(event.nativeEvent) && isField(event.target) && sender) answering.choose(sender);
    else if (keyName(event.nativeEvent) === "tab" && next) reveal(next);
    else return;
    event.preventDefault();
  }

  return (
    <div className="stack" ref={form} onKeyDown={onKeyDown}>
      {questions.map((question, index) => (
        <QuestionFields
          key={index}
          name={`${request.id} ${index}`}
          question={question}
          current={index === current}
          picks={draft.picks[index] ?? NO_PICKS}
          onFocus={() => setCurrent(index)}
          onChange={(picks) => {
            setCurrent(index);
            setPicks(index, picks);
          }}
        />
      ))}
    </div>
  );
}

interface FieldsProps {
  name: string;
  question: Question;
  /** The options' keys choose in this question. */
  current: boolean;
  picks: Picks;
  onFocus: () => void;
  onChange: (picks: Picks) => void;
}

/** Tab leaves a question, so the arrows must reach everything in it. */
function moveByArrow(event: KeyboardEvent<HTMLFieldSetElement>) {
  const step = { arrowdown: 1, arrowup: -1 }[keyName(event.nativeEvent) ?? ""];
  if (!step) return;
  event.preventDefault();
  const inputs = [...event.currentTarget.querySelectorAll("input")];
  inputs[inputs.findIndex((input) => input === event.target) + step]?.focus();
}

function QuestionFields({ name, question, current, picks, onFocus, onChange }: FieldsProps) {
  const { options, multiple } = question;
  const type = multiple ? "checkbox" : "radio";
  const chosen = answerOf(question, picks).length;
  const keys = optionKeys(question);
  const number = (option: number) => {
    const name = options[option]?.key ?? keys[option] ?? "";
    const text = <AgentText text={name} line />;
    return (
      <span className="option-number" aria-hidden={!options[option]?.key}>
        {current && keys[option] ? <kbd>{text}</kbd> : text}
      </span>
    );
  };
  const open = options.length === 0;
  const invitation = open ? t("Write your answer") : t("Write your own answer");
  return (
    <fieldset className="question" onFocus={onFocus} onKeyDown={moveByArrow}>
      <legend>
        <AgentText className="block" text={question.text} />
        {options.length > 0 && (
          <span className="section-aside">
            {!multiple ? t("Choose one") : chosen ? t("Choose any · {chosen} chosen", { chosen }) : t("Choose any")}
          </span>
        )}
      </legend>
      <Excerpt question={question} />
      {options.map(({ label, description }, option) => (
        <label key={option} className="option">
          {number(option)}
          <input
            type={type}
            name={name}
            checked={picks.options.includes(option)}
            onChange={() => onChange(pick(question, picks, option))}
          />
          <AgentText className="block option-label" text={label} />
          {description && <AgentText className="block muted" text={description} />}
        </label>
      ))}
      {!question.options_only && (
        <div className={open ? "option own only" : "option own"}>
          {number(options.length)}
          {!open && (
            <input
              type={type}
              name={name}
              aria-label={t("Use your own answer")}
              checked={picks.ownChosen}
              onChange={() => onChange(pick(question, picks, options.length))}
            />
          )}
          <input
            type={question.secret ? "password" : "text"}
            autoComplete="off"
            aria-label={invitation}
            placeholder={invitation}
            value={picks.ownText}
            onChange={({ target: { value } }) =>
              onChange({ options: multiple ? picks.options : [], ownText: value, ownChosen: value !== "" })
            }
          />
        </div>
      )}
      {question.secret && (
        <p className="secret-note">
          {t("This answer is a secret. The agent gets it as you type it, and Sayso stores it masked.")}
        </p>
      )}
    </fieldset>
  );
}
