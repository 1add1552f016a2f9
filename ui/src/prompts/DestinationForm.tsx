import { ChevronDown } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { AgentFolder } from "../api/generated";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Menu } from "../components/Menu";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FOLDERS } from "./entries";
import { TextField } from "./TextField";

export interface Destination {
  to: AgentFolder;
  /** Left out for the user's own folders. */
  project?: string;
}

interface Props {
  title: string;
  /** Fields above the destination. */
  children?: ReactNode;
  folders: AgentFolder[];
  projects: string[];
  value: Destination;
  onChange: (value: Destination) => void;
  onPreview: () => void;
  onClose: () => void;
}

/** The step before a preview: which of the agents' folders, and for whom. */
export function DestinationForm({ title, children, folders, projects, value, onChange, onPreview, onClose }: Props) {
  const form = useId();
  const setProject = (project?: string) => onChange({ ...value, project });
  return (
    <Dialog
      title={title}
      onClose={onClose}
      buttons={
        <>
          <Button label={t("Cancel")} onClick={onClose} />
          <Button label={t("Preview")} tone="primary" type="submit" form={form} />
        </>
      }
    >
      <form
        id={form}
        className="destination"
        onSubmit={(event) => {
          event.preventDefault();
          onPreview();
        }}
      >
        {children}
        <fieldset>
          <legend>{t("export|As")}</legend>
          {folders.map((to) => (
            <label key={to} className="choice">
              <input
                type="radio"
                name="folder"
                autoFocus={!children && to === value.to}
                checked={to === value.to}
                onChange={() => onChange({ ...value, to })}
              />
              <span>{FOLDERS[to].use}</span>
              <span className="code muted">{FOLDERS[to].path}</span>
            </label>
          ))}
        </fieldset>
        <fieldset>
          <legend>{t("export|For")}</legend>
          <label className="choice">
            <input type="radio" name="scope" checked={value.project === undefined} onChange={() => setProject()} />
            {t("All my projects")}
          </label>
          <label className="choice">
            <input
              type="radio"
              name="scope"
              checked={value.project !== undefined}
              onChange={() => setProject(projects[0] ?? "")}
            />
            {t("One project")}
          </label>
        </fieldset>
        {value.project !== undefined && (
          <div className="project-field">
            <TextField
              label={t("Project folder")}
              placeholder="~/code/project"
              required
              pattern=".*\S.*"
              value={value.project}
              onChange={setProject}
            />
            {projects.length > 1 && (
              <Menu
                align="end"
                trigger={<Button label={t("Recent")} icon={<ChevronDown />} />}
                items={projects.map((path) => ({ label: <AgentText text={path} line />, run: () => setProject(path) }))}
              />
            )}
          </div>
        )}
      </form>
    </Dialog>
  );
}
