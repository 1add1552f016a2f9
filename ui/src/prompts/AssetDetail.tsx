import { useState } from "react";
import type { Asset } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { Button } from "../components/Button";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { Fact, Section } from "../components/Facts";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { PreviewDialog } from "../preview/PreviewDialog";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { type Draft, drafts, setDraft } from "./drafts";
import { Editor } from "./Editor";
import { FOLDERS, promptId, scopeOf, skillId } from "./entries";
import { toastWritten } from "./ExportDialog";

const SKILL_FILE = "SKILL.md";

interface Props {
  id: string;
  asset: Asset;
  open: (id: string) => void;
}

/** A command or a skill in an agent's folder, whoever put it there. */
export function AssetDetail({ id, asset, open }: Props) {
  const [askedToEdit, setAskedToEdit] = useState(false);
  const [chosen, setChosen] = useState(SKILL_FILE);
  const draft = drafts.useValue()[id];
  const path = chosen === SKILL_FILE ? asset.path : asset.path.slice(0, -SKILL_FILE.length) + chosen;
  const options = { ...FROM_DISK, enabled: asset.link === null };
  const files = useRead("asset.get", { path: asset.path }, options).data?.skill_files ?? [];
  const read = useRead("asset.get", { path }, options);
  // The core puts the file's line endings and byte order mark back when it saves.
  const body = read.data?.content?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

  const edit = () => {
    if (body === undefined) return;
    setAskedToEdit(true);
    setDraft(id, { name: asset.name, description: "", body, file: path });
  };
  useKeys({ e: draft ? undefined : edit });
  if (draft) return <AssetEditor id={id} draft={draft} path={draft.file ?? path} takesFocus={askedToEdit} />;
  return (
    <>
      <DetailHeader path={[scopeOf(asset), FOLDERS[asset.folder].path]} />
      <DetailBody>
        <Headline title={asset.name}>
          <AgentText text={asset.description} line />
        </Headline>
        <dl className="facts">
          <Fact label={t("File")}>
            <AgentText className="code" text={path} line />
          </Fact>
          <Origin asset={asset} open={open} />
        </dl>
        {asset.link === null && !read.data && <Unread read={read} what={t("the file")} />}
        {read.data && (
          <div className="panel">
            {body === undefined ? (
              <p className="muted">{t("This is not UTF-8 text.")}</p>
            ) : (
              <FoldedText className="code" text={body} />
            )}
          </div>
        )}
        {files.length > 1 && (
          <Section title={t("Files")} note={files.length}>
            <ul className="lines" aria-label={t("Files")}>
              {files.map((file) => (
                <li key={file} className="spread">
                  <button className="line-button" aria-current={file === chosen} onClick={() => setChosen(file)}>
                    <AgentText className="code clip" text={file} line />
                  </button>
                  {file === chosen && <span className="muted">{t("Shown")}</span>}
                </li>
              ))}
            </ul>
          </Section>
        )}
      </DetailBody>
      <footer className="action-bar">
        <div className="buttons">
          <Button label={t("Edit")} tone="primary" keys="e" unavailable={body === undefined} onClick={edit} />
        </div>
        <p className="hints">
          {asset.link === null
            ? t("This edits the agent’s own file. You see the change before it is written.")
            : t("Sayso does not read or write through a link. Open it where it leads.")}
        </p>
      </footer>
    </>
  );
}

function Origin({ asset: { link, origin }, open }: Omit<Props, "id">) {
  if (link !== null) {
    return (
      <Fact label={t("Link to")}>
        <AgentText className="code" text={link} line />
      </Fact>
    );
  }
  if (!origin) return <Fact label={t("From")}>{t("Not written by Sayso")}</Fact>;
  const notes = [origin.changed && t("changed since"), origin.outdated && t("the library has a later version")];
  return (
    <Fact label={t("From")}>
      <span className="dotted">
        <span>
          <button className="link" onClick={() => open((origin.kind === "prompt" ? promptId : skillId)(origin.name))}>
            <AgentText text={origin.name} line />
          </button>
        </span>
        {notes.map((note) => note && <span key={note}>{note}</span>)}
      </span>
    </Fact>
  );
}

function AssetEditor({ id, draft, path, takesFocus }: { id: string; draft: Draft; path: string; takesFocus: boolean }) {
  const [reviewing, setReviewing] = useState(false);
  return (
    <>
      <Editor
        id={id}
        draft={draft}
        path={[draft.name, path]}
        takesFocus={takesFocus}
        saveLabel={t("Review and save")}
        onSave={() => setReviewing(true)}
      />
      {reviewing && (
        <PreviewDialog
          title={t("What this changes on disk")}
          label={t("Save")}
          action="asset.update"
          args={{ path, content: draft.body }}
          onDone={(result) => {
            setDraft(id, undefined);
            toastWritten(result);
          }}
          onClose={() => setReviewing(false)}
        />
      )}
    </>
  );
}
