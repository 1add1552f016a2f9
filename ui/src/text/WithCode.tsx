import { AgentText } from "./AgentText";

/** Sayso's own words, which the command line prints too, with what is between backticks drawn as code. */
export function WithCode({ text }: { text: string }) {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => <AgentText key={index} className={index % 2 ? "code" : undefined} text={part} />);
}
