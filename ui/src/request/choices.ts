// From the choices that a request lists to buttons, keys and responses. Nothing here knows an agent.

import type { Choice, Question, RequestDetail, Response } from "../api/generated";
import { answerOf, type Draft } from "./drafts";

export interface Control {
  choice: Choice;
  keys: string | undefined;
  /** Other ways to give the same response, in a menu beside the button. */
  variants: Choice[];
}

function keysOf({ response, input }: Choice, highRisk: boolean): string {
  if (input === "answers") return "mod+enter";
  if (input === "edited_command") return "e";
  if (input) return "n";
  if (response === "approve") return highRisk ? "mod+enter" : "a";
  return response === "hand_back" ? "t" : "d";
}

/** The same in every language, unlike its label. */
export const idOf = ({ response, variant, input }: Choice) => [response, variant, input].join();

export const canBeAnswered = ({ choices }: RequestDetail) => choices.some(({ response }) => response !== "hand_back");

export const takesAnswers = ({ choices }: RequestDetail) => choices.some(({ input }) => input === "answers");

/**
 * The key that chooses each option, and then the one for the person's own answer, if that is accepted.
 * Where the agent's menu has keys, no other key chooses an option: "2" must never pick the one labelled 3.
 */
export function optionKeys({ options, options_only }: Question): (string | undefined)[] {
  const labelled = options.some(({ key }) => key);
  const keys = options.map(({ key }, index) => (labelled ? key?.toLowerCase() : String(index + 1)));
  if (!options_only) keys.push(String(options.length + 1));
  return keys.map((key, index) => (key && /^[1-9a-f]$/.test(key) && keys.indexOf(key) === index ? key : undefined));
}

export function controlsOf(request: RequestDetail): Control[] {
  const { choices, risk } = request;
  const plainFor = (variant: Choice) =>
    variant.variant && choices.find((plain) => plain.response === variant.response && !plain.variant && !plain.input);
  // Beside an option labelled D, that key must not decline.
  const taken = new Set(takesAnswers(request) ? questionsOf(request).flatMap(optionKeys) : []);
  return choices
    .filter((choice) => !plainFor(choice))
    .map((choice) => {
      const keys = keysOf(choice, risk === "high");
      const free = !taken.has(keys);
      taken.add(keys);
      return { choice, keys: free ? keys : undefined, variants: choices.filter((other) => plainFor(other) === choice) };
    });
}

/** One “don’t ask again” for each reach. Its scope is chosen afterwards. */
export const reachesOf = ({ grant_offers }: RequestDetail) => [
  ...new Map(grant_offers.map((offer) => [offer.reach, offer])).values(),
];

export function questionsOf({ subject }: RequestDetail): Question[] {
  return subject.type === "questions" ? subject.questions : [];
}

export function textOf(request: RequestDetail, { input }: Choice, draft: Draft): string {
  const asked = input === "edited_command" && request.subject.type === "command" ? request.subject.command : "";
  return (input && draft.texts[input]) ?? asked;
}

/** The response that a choice stands for, or null while it still lacks something from the person. */
export function responseOf(request: RequestDetail, choice: Choice, draft: Draft): Response | null {
  const text = textOf(request, choice, draft);
  if (choice.input && choice.input !== "answers" && !text.trim()) return null;
  const variant = choice.variant ? { variant: choice.variant } : {};
  switch (choice.response) {
    case "approve":
      return { type: "approve", ...variant, ...(choice.input && { edited_command: text }) };
    case "reject":
      return { type: "reject", ...variant, ...(choice.input && { note: text }) };
    case "request_changes":
      return { type: "request_changes", text };
    case "hand_back":
      return { type: "hand_back" };
    case "answer": {
      const answers = questionsOf(request).map((question, index) => answerOf(question, draft.picks[index]));
      return answers.every((answer) => answer.length > 0) ? { type: "answer", answers } : null;
    }
  }
}
