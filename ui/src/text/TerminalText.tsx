import { AgentText } from "./AgentText";

const showEnd = (box: HTMLElement | null) => {
  if (box) box.scrollTop = box.scrollHeight;
};

/** What a terminal showed. Its end matters most, so it starts scrolled there. */
export function TerminalText({ label, text }: { label: string; text: string }) {
  return (
    <div className="terminal-text" ref={showEnd} tabIndex={0} role="group" aria-label={label}>
      <AgentText className="block code" text={text.trimEnd()} />
    </div>
  );
}
