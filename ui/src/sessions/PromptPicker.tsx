import { Command } from "cmdk";
import { useState } from "react";
import { useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Dialog } from "../components/Dialog";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { matches } from "../text/search";

const MOST_SHOWN = 50;

export function PromptPicker({ onPick, onClose }: { onPick: (body: string) => void; onClose: () => void }) {
  const [query, setQuery] = useState("");
  const prompts = useRead("prompt.list", {});
  const found = prompts.data?.filter(({ name, description }) => matches(query, [name, description]));
  async function pick(name: string) {
    onClose();
    const prompt = await act("prompt.get", { name });
    if (prompt) onPick(prompt.body.trimEnd());
  }
  return (
    <Dialog title={t("Insert a saved prompt")} bare onClose={onClose}>
      <Command label={t("Search saved prompts")} shouldFilter={false} loop>
        <Command.Input placeholder={t("Search saved prompts")} value={query} onValueChange={setQuery} />
        <Command.List>
          {!prompts.data && <Unread read={prompts} what={t("the prompts")} />}
          {prompts.data && (
            <Command.Empty>
              {prompts.data.length > 0
                ? t("Nothing matches.")
                : t("You have no saved prompts. Write one under Prompts.")}
            </Command.Empty>
          )}
          {found?.slice(0, MOST_SHOWN).map(({ name, description }) => (
            <Command.Item key={name} value={name} onSelect={() => void pick(name)}>
              <AgentText className="clip" text={name} line />
              <AgentText className="clip muted" text={description} line />
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
