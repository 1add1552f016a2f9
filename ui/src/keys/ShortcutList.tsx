import { createContext, use } from "react";
import { t } from "../i18n/t";
import { Keys } from "./Keys";

/** The screens and their keys. They come from above, because one of the screens shows this list. */
export const ScreenKeys = createContext<{ label: string; keys: string }[]>([]);

const GROUPS: Record<string, [string, string][]> = {
  [t("Answer")]: [
    [t("Allow or approve"), "a"],
    [t("Allow high risk; send answers or a note"), "mod+enter"],
    [t("Don’t ask again; other ways to approve"), "shift+a"],
    [t("Deny, reject or decline"), "d"],
    [t("Other ways to deny"), "shift+d"],
    [t("Deny with a note; request changes"), "n"],
    [t("Edit before allowing"), "e"],
    [t("Answer in terminal"), "t"],
    [t("Choose in a menu or question (1 to 9)"), "1"],
    [t("Choose an option that has a letter (A to F)"), "b"],
    [t("Next question"), "tab"],
  ],
  [t("Lists")]: [
    [t("Next row"), "j"],
    [t("Previous row"), "k"],
    [t("Select several requests"), "x"],
    [t("Open transcript"), "o"],
    [t("Clear a notice or a finished turn"), "backspace"],
    [t("Search"), "/"],
    [t("In a narrow window: back to the list; open the row"), "← →"],
  ],
  [t("Anywhere")]: [
    [t("Commands"), "mod+k"],
    [t("Hold to talk"), "v"],
    [t("All shortcuts"), "?"],
    [t("Zoom in, out, and back"), "mod+= mod+- mod+0"],
    [t("Close, or leave the field"), "escape"],
  ],
  [t("Sessions")]: [
    [t("Jump to terminal"), "g t"],
    [t("Write a message"), "m"],
    [t("Insert a saved prompt"), "p"],
    [t("Send the message"), "enter"],
    [t("New line in the message"), "shift+enter"],
    [t("Stop"), "shift+s"],
    [t("Logs"), "l"],
    [t("Resume"), "shift+r"],
    [t("Rename"), "r"],
    [t("Share"), "s"],
  ],
  [t("Prompts")]: [
    [t("New prompt"), "n"],
    [t("Install a skill"), "i"],
    [t("Edit"), "e"],
    [t("Export"), "x"],
  ],
  [t("Settings → Actions")]: [
    [t("Move between cells"), "← ↑ ↓ →"],
    [t("Allow, Ask, Off"), "1 2 3"],
    [t("Reset the cell"), "r"],
  ],
};

export function ShortcutList() {
  const screens = use(ScreenKeys).map(({ label, keys }): [string, string] => [label, keys]);
  return (
    <div className="shortcuts">
      {Object.entries({ [t("Go to")]: screens, ...GROUPS }).map(([heading, shortcuts]) => (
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
