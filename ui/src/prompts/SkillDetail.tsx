import { useState } from "react";
import type { Input } from "../api/client";
import type { Skill, SkillFile } from "../api/generated";
import { useRead } from "../api/reads";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { Fact, Section } from "../components/Facts";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { PreviewDialog } from "../preview/PreviewDialog";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { moment } from "../text/time";
import { counted } from "../text/words";
import { Copies } from "./Copies";
import type { Library } from "./entries";
import { ExportDialog, toastWritten } from "./ExportDialog";

const size = (bytes: number) => (bytes < 1000 ? counted(bytes, "byte") : `${Math.round(bytes / 1000)} kB`);

/** Installs from the same source again, into the first of the skill's copies. The others then show as out of date. */
function updateOf({ name, source, subfolder, revision }: Skill, { assets }: Library): Input<"skill.install"> {
  const copy = assets.find(({ origin }) => origin?.kind === "skill" && origin.name === name);
  const destination = copy ? { to: copy.folder, project: copy.project ?? undefined } : { library_only: true };
  return { name, source, subfolder: subfolder ?? undefined, revision: revision ?? undefined, ...destination };
}

export function SkillDetail({ skill, library, open }: { skill: Skill; library: Library; open: (id: string) => void }) {
  const { name, description, source, commit, installed_at } = skill;
  const read = useRead("skill.get", { name });
  const [dialog, setDialog] = useState<"export" | "update" | "remove">();
  const close = () => setDialog(undefined);
  useKeys({ x: () => setDialog("export"), u: () => setDialog("update"), backspace: () => setDialog("remove") });
  return (
    <>
      <DetailHeader path={[t("Skills"), name]} />
      <DetailBody>
        <Headline title={name}>
          <AgentText text={description} line />
        </Headline>
        <dl className="facts">
          <Fact label={t("Source")}>
            <AgentText className="code" text={source} line />
          </Fact>
          {commit && (
            <Fact label={t("Commit")}>
              <span className="code">{commit}</span>
            </Fact>
          )}
          <Fact label={t("Installed")}>{moment(installed_at)}</Fact>
        </dl>
        <Copies kind="skill" name={name} assets={library.assets} open={open} />
        {read.data ? (
          <>
            <div className="panel">
              <FoldedText className="code" text={read.data.instructions.trim()} />
            </div>
            <Files files={read.data.files} />
          </>
        ) : (
          <Unread read={read} what={t("the skill")} />
        )}
      </DetailBody>
      <footer className="action-bar">
        <div className="buttons">
          <Button label={t("Export")} tone="primary" keys="x" onClick={() => setDialog("export")} />
          <Button label={t("Update from source")} keys="u" onClick={() => setDialog("update")} />
          <Button label={t("Remove")} tone="quiet" keys="backspace" onClick={() => setDialog("remove")} />
        </div>
        <p className="hints">{t("Each of these shows every file before it changes any.")}</p>
      </footer>
      {dialog === "export" && <ExportDialog kind="skill" name={name} projects={library.projects} onClose={close} />}
      {dialog === "update" && (
        <PreviewDialog
          title={t("What has changed at the source")}
          label={t("Update")}
          action="skill.install"
          args={updateOf(skill, library)}
          onDone={toastWritten}
          onClose={close}
        />
      )}
      {dialog === "remove" && (
        <PreviewDialog
          title={t("Remove this skill")}
          label={t("Remove")}
          action="skill.remove"
          args={{ name }}
          onDone={() => toast({ text: t("Skill removed.") })}
          onClose={close}
        />
      )}
    </>
  );
}

function Files({ files }: { files: SkillFile[] }) {
  return (
    <Section title={t("Files")} note={files.length}>
      <ul className="lines" aria-label={t("Files")}>
        {files.map(({ path, bytes, executable }) => (
          <li key={path} className="spread">
            <span className="line-button">
              <AgentText className="code clip" text={path} line />
              {executable && <span className="tag risk-medium">{t("Executable")}</span>}
            </span>
            <span className="muted">{size(bytes)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
