import { useState } from "react";
import type { PromptSummary } from "../api/generated";
import { useRead } from "../api/reads";
import { act, toast } from "../app/toasts";
import { Button } from "../components/Button";
import { copy } from "../components/CopyButton";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { Confirm } from "../components/Dialog";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { clock, day } from "../text/time";
import { counted } from "../text/words";
import { Copies } from "./Copies";
import { drafts, setDraft } from "./drafts";
import type { Library } from "./entries";
import { ExportDialog } from "./ExportDialog";
import { PromptEditor } from "./PromptEditor";
import { Versions } from "./Versions";

interface Props {
  id: string;
  prompt: PromptSummary;
  library: Library;
  open: (id: string) => void;
}

export function PromptDetail({ id, prompt, library, open }: Props) {
  const [askedToEdit, setAskedToEdit] = useState(false);
  const draft = drafts.useValue()[id];
  const { name, description, version, deleted_at } = prompt;
  const read = useRead("prompt.get", { name, version });
  const body = read.data?.body;
  if (draft) {
    const edited = deleted_at ? undefined : prompt;
    return <PromptEditor id={id} draft={draft} prompt={edited} takesFocus={askedToEdit} open={open} />;
  }

  const edit = (body: string) => {
    setAskedToEdit(true);
    setDraft(id, { name, description, body, base: version });
  };
  return (
    <>
      <DetailHeader path={[deleted_at ? t("Deleted") : t("Saved prompts"), name]} />
      <DetailBody>
        <Headline title={name}>
          <span>{t("Version {version}", { version })}</span>
          <span>{deleted_at ? t("Deleted: {time}", { time: when(deleted_at) }) : when(prompt.saved_at)}</span>
          {description && <AgentText text={description} line />}
        </Headline>
        {body === undefined ? (
          <Unread read={read} what={t("the prompt")} />
        ) : (
          <div className="panel">
            <FoldedText className="code" text={body} />
          </div>
        )}
        <Copies kind="prompt" name={name} assets={library.assets} open={open} />
        <Versions prompt={prompt} />
      </DetailBody>
      {deleted_at ? (
        <DeletedBar prompt={prompt} />
      ) : (
        <SavedBar name={name} body={body} projects={library.projects} onEdit={edit} />
      )}
    </>
  );
}

const when = (at: string) => `${day(at)} ${clock(at)}`;

function SavedBar(props: { name: string; body?: string; projects: string[]; onEdit: (body: string) => void }) {
  const { name, body, projects, onEdit } = props;
  const [exporting, setExporting] = useState(false);
  const edit = body === undefined ? undefined : () => onEdit(body);
  const copyText = body === undefined ? undefined : () => void copy(body);
  async function remove() {
    if (!(await act("prompt.delete", { name }))) return;
    toast({
      text: t("Prompt deleted."),
      action: { label: t("Undo"), run: () => void act("prompt.restore", { name }) },
    });
  }
  useKeys({ e: edit, c: copyText, x: () => setExporting(true), backspace: () => void remove() });
  return (
    <footer className="action-bar">
      <div className="buttons">
        <Button label={t("Edit")} tone="primary" keys="e" unavailable={!edit} onClick={edit} />
        <Button label={t("Copy")} keys="c" unavailable={!copyText} onClick={copyText} />
        <Button label={t("Export")} keys="x" onClick={() => setExporting(true)} />
        <Button label={t("Delete")} tone="quiet" keys="backspace" onClick={() => void remove()} />
      </div>
      <p className="hints">{t("Agents can read saved prompts through Sayso’s MCP server, and propose changes.")}</p>
      {exporting && <ExportDialog kind="prompt" name={name} projects={projects} onClose={() => setExporting(false)} />}
    </footer>
  );
}

function DeletedBar({ prompt: { name, version } }: { prompt: PromptSummary }) {
  const [erasing, setErasing] = useState(false);
  const restore = () => void act("prompt.restore", { name });
  useKeys({ r: restore });
  return (
    <footer className="action-bar">
      <div className="buttons">
        <Button label={t("Restore")} tone="primary" keys="r" onClick={restore} />
        <Button label={t("Erase for good")} tone="quiet" onClick={() => setErasing(true)} />
      </div>
      <p className="hints">{t("Agents cannot read a deleted prompt. Its exported copies stay where they are.")}</p>
      {erasing && (
        <Confirm
          title={t("Erase this prompt?")}
          label={t("Erase")}
          onConfirm={() => void act("prompt.delete", { name, forever: true })}
          onClose={() => setErasing(false)}
        >
          <AgentText
            text={t("“{name}” and its {versions} cannot be brought back.", {
              name,
              versions: counted(version, "version"),
            })}
          />
        </Confirm>
      )}
    </footer>
  );
}
