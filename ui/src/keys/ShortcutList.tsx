import { createContext, use } from "react";
import { Keys } from "./Keys";

/** The screens and their keys. They come from above, because one of the screens shows this list. */
export const ScreenKeys = createContext<{ label: string; keys: string }[]>([]);

const GROUPS: Record<string, [string, string][]> = {
  Answer: [
    ["Allow or approve", "a"],
    ["Allow high risk; send answers or a note", "mod+enter"],
    ["Don’t ask again; other ways to approve", "shift+a"],
    ["Deny, reject or decline", "d"],
    ["Other ways to deny", "shift+d"],
    ["Deny with a note; request changes", "n"],
    ["Edit before allowing", "e"],
    ["Answer in terminal", "t"],
    ["Choose in a menu or question (1 to 9)", "1"],
    ["Choose an option that has a letter (A to F)", "b"],
    ["Next question", "tab"],
  ],
  Lists: [
    ["Next row", "j"],
    ["Previous row", "k"],
    ["Select several requests", "x"],
    ["Open transcript", "o"],
    ["Clear a notice or a finished turn", "backspace"],
    ["Search", "/"],
  ],
  Anywhere: [
    ["Commands", "mod+k"],
    ["All shortcuts", "?"],
    ["Close, or leave the field", "escape"],
  ],
  Sessions: [
    ["Jump to terminal", "g t"],
    ["Write a message", "m"],
    ["Insert a saved prompt", "p"],
    ["Send the message", "enter"],
    ["New line in the message", "shift+enter"],
    ["Stop", "shift+s"],
    ["Logs", "l"],
    ["Resume", "shift+r"],
    ["Rename", "r"],
  ],
  Prompts: [
    ["New prompt", "n"],
    ["Install a skill", "i"],
    ["Edit", "e"],
    ["Export", "x"],
  ],
  "Settings → Actions": [
    ["Move between cells", "← ↑ ↓ →"],
    ["Allow, Ask, Off", "1 2 3"],
    ["Reset the cell", "r"],
  ],
};

export function ShortcutList() {
  const screens = use(ScreenKeys).map(({ label, keys }): [string, string] => [label, keys]);
  return (
    <div className="shortcuts">
      {Object.entries({ "Go to": screens, ...GROUPS }).map(([heading, shortcuts]) => (
        <section key={heading}>
          <h3 className="section-heading">{heading}</h3>
          <dl>
            {shortcuts.map(([label, keys]) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  <Keys keys={keys} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}
