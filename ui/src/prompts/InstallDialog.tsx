import { useState } from "react";
import { t } from "../i18n/t";
import { PreviewDialog } from "../preview/PreviewDialog";
import { type Destination, DestinationForm } from "./DestinationForm";
import { SKILL_FOLDERS, toastWritten } from "./ExportDialog";
import { TextField } from "./TextField";

interface Props {
  /** What the field for the source starts with. */
  suggested: string;
  projects: string[];
  onDone: (name: string) => void;
  onClose: () => void;
}

export function InstallDialog({ suggested, projects, onDone, onClose }: Props) {
  const [source, setSource] = useState(suggested);
  const [subfolder, setSubfolder] = useState("");
  const [revision, setRevision] = useState("");
  const [destination, setDestination] = useState<Destination>({ to: "claude_skills" });
  const [previewing, setPreviewing] = useState(false);
  if (previewing) {
    return (
      <PreviewDialog
        title={t("What this skill installs")}
        label={t("Install")}
        action="skill.install"
        args={{ source, subfolder: subfolder || undefined, revision: revision || undefined, ...destination }}
        onDone={(result) => {
          toastWritten(result);
          onClose();
          onDone(result.name);
        }}
        onClose={() => setPreviewing(false)}
      />
    );
  }
  return (
    <DestinationForm
      title={t("Install a skill")}
      folders={SKILL_FOLDERS}
      projects={projects}
      value={destination}
      onChange={setDestination}
      onPreview={() => setPreviewing(true)}
      onClose={onClose}
    >
      <TextField
        label={t("Folder or git URL")}
        placeholder="https://github.com/owner/skills"
        required
        autoFocus
        value={source}
        onChange={setSource}
      />
      <div className="field-pair">
        <TextField label={t("Subfolder")} placeholder={t("Optional")} value={subfolder} onChange={setSubfolder} />
        <TextField
          label={t("Branch, tag or commit")}
          placeholder={t("Optional")}
          value={revision}
          onChange={setRevision}
        />
      </div>
    </DestinationForm>
  );
}
