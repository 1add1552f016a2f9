import { useState } from "react";
import { call, toCallError } from "../api/client";
import type { LibraryResult, PromptSummary } from "../api/generated";
import { queryClient } from "../api/reads";
import { toast, toastFailure } from "../app/toasts";
import { t } from "../i18n/t";
import { PreviewDialog } from "../preview/PreviewDialog";
import { type Draft, setDraft, settleDraft } from "./drafts";
import { Editor } from "./Editor";
import { promptId } from "./entries";
import { TextField } from "./TextField";

interface Props {
  id: string;
  draft: Draft;
  /** Left out for a new prompt. */
  prompt?: PromptSummary;
  takesFocus: boolean;
  open: (id: string) => void;
}

export function PromptEditor({ id, draft, prompt, takesFocus, open }: Props) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [comparing, setComparing] = useState(false);
  const { name, description, body, base } = draft;
  const update = prompt && { name: prompt.name, new_name: name, description, body };
  const isBehind = prompt !== undefined && prompt.version !== base && !busy;

  async function finish(saved: LibraryResult) {
    // The prompt's row must be there before the draft's goes, or the selection would move on.
    await queryClient.refetchQueries({ queryKey: ["prompt.list"] });
    settleDraft(id, draft, { id: promptId(saved.name), base: saved.version ?? undefined });
    open(promptId(saved.name));
    toast({
      text:
        saved.version === prompt?.version
          ? t("Nothing changed.")
          : t("Saved as version {version}.", { version: saved.version ?? 1 }),
    });
  }

  async function save() {
    setBusy(true);
    setProblem(undefined);
    try {
      await finish(
        await (update
          ? call("prompt.update", { ...update, base_version: base })
          : call("prompt.create", { name, description, body })),
      );
    } catch (caught) {
      const error = toCallError(caught);
      if (error.code === "changed") setComparing(true);
      else if (error.code === "queued") toastFailure(error);
      else setProblem(error.message);
    } finally {
      setBusy(false);
    }
  }

  return (
    <>
      <Editor
        id={id}
        draft={draft}
        path={prompt ? [prompt.name, t("Editing")] : [t("New prompt")]}
        takesFocus={takesFocus}
        saveLabel={isBehind ? t("Compare and save") : t("Save")}
        onSave={() => (isBehind ? setComparing(true) : void save())}
        busy={busy}
        problem={problem}
        hint={
          isBehind ? t("Version {version} was saved while you were editing.", { version: prompt.version }) : undefined
        }
      >
        <TextField label={t("Name")} required value={name} onChange={(name) => setDraft(id, { ...draft, name })} />
        <TextField
          label={t("Description")}
          placeholder={t("Optional. Agents read this to know when to use it")}
          value={description}
          onChange={(description) => setDraft(id, { ...draft, description })}
        />
      </Editor>
      {comparing && update && (
        <PreviewDialog
          title={t("This prompt changed while you were editing")}
          label={t("Save my version")}
          action="prompt.update"
          args={update}
          onDone={(saved) => void finish(saved)}
          onClose={() => setComparing(false)}
        >
          <p>{t("This is what your draft changes in the latest version, which stays in the history.")}</p>
        </PreviewDialog>
      )}
    </>
  );
}
