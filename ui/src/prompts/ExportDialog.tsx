import { useState } from "react";
import type { Input } from "../api/client";
import type { AgentFolder, EntryKind, LibraryResult } from "../api/generated";
import { toast } from "../app/toasts";
import { t } from "../i18n/t";
import { PreviewDialog } from "../preview/PreviewDialog";
import { counted } from "../text/words";
import { type Destination, DestinationForm } from "./DestinationForm";

export const SKILL_FOLDERS: AgentFolder[] = ["claude_skills", "agents_skills"];

export function toastWritten({ written }: LibraryResult) {
  toast({
    text:
      written.length > 0
        ? t("Wrote {files}.", { files: counted(written.length, "file") })
        : t("No file needed writing."),
  });
}

interface Props {
  kind: EntryKind;
  name: string;
  projects: string[];
  onClose: () => void;
}

export function ExportDialog({ kind, name, projects, onClose }: Props) {
  const isPrompt = kind === "prompt";
  const [destination, setDestination] = useState<Destination>({ to: isPrompt ? "claude_commands" : "claude_skills" });
  const [previewing, setPreviewing] = useState(false);
  if (previewing) {
    return (
      <ExportPreview args={{ kind, name, ...destination }} onDone={onClose} onClose={() => setPreviewing(false)} />
    );
  }
  return (
    <DestinationForm
      title={isPrompt ? t("Export this prompt") : t("Export this skill")}
      folders={isPrompt ? ["claude_commands", ...SKILL_FOLDERS] : SKILL_FOLDERS}
      projects={projects}
      value={destination}
      onChange={setDestination}
      onPreview={() => setPreviewing(true)}
      onClose={onClose}
    />
  );
}

export function ExportPreview(props: { args: Input<"asset.export">; onDone?: () => void; onClose: () => void }) {
  return (
    <PreviewDialog
      title={t("What this export writes")}
      label={t("Export")}
      action="asset.export"
      args={props.args}
      onDone={(result) => {
        toastWritten(result);
        props.onDone?.();
      }}
      onClose={props.onClose}
    />
  );
}
