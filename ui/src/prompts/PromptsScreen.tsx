import { Plus } from "lucide-react";
import { useState } from "react";
import { FROM_DISK, useRead } from "../api/reads";
import { pane, type Params, type ScreenProps } from "../app/navigation";
import { Button } from "../components/Button";
import { DetailPane } from "../components/DetailPane";
import { Menu } from "../components/Menu";
import { RowList } from "../components/RowList";
import { SearchField } from "../components/SearchField";
import { Empty, ErrorLine, Unread } from "../components/States";
import { useSelection } from "../components/useSelection";
import { WholePane } from "../components/WholePane";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { AssetDetail } from "./AssetDetail";
import { drafts, setDraft } from "./drafts";
import { type Entry, groupsOf, type Library, skillId } from "./entries";
import { EntryLine } from "./EntryLine";
import { InstallDialog } from "./InstallDialog";
import { PromptDetail } from "./PromptDetail";
import { PromptEditor } from "./PromptEditor";
import { SkillDetail } from "./SkillDetail";
import "./prompts.css";

export function PromptsScreen({ params }: ScreenProps) {
  const prompts = useRead("prompt.list", { deleted: true });
  const skills = useRead("skill.list", {});
  const folders = useRead("asset.list", {}, FROM_DISK);
  if (!prompts.data) return <Unread read={prompts} what={t("the prompts")} />;
  if (!skills.data) return <Unread read={skills} what={t("the skills")} />;
  if (folders.isPending) return <Unread read={folders} what={t("the agents’ folders")} />;
  const { assets = [], projects = [], problems = [] } = folders.data ?? {};
  return (
    <Prompts
      library={{ prompts: prompts.data, skills: skills.data, assets, projects }}
      problems={folders.error ? [folders.error.message] : problems}
      params={params}
    />
  );
}

function Prompts({ library, problems, params }: { library: Library; problems: string[]; params: Params }) {
  const [query, setQuery] = useState("");
  const [installing, setInstalling] = useState(params.install);
  const [justCreated, setJustCreated] = useState<string>();
  const unsaved = drafts.useValue();
  const search = query.trim();
  const byText = useRead("prompt.list", { search, deleted: true }, { enabled: search !== "" });
  const groups = groupsOf(library, unsaved, search, byText.data ?? []);
  const entries = groups.flatMap(({ items }) => items);
  const selection = useSelection(
    entries.map(({ id }) => id),
    params.entry,
  );
  const selected = entries.find(({ id }) => id === selection.id);

  if (justCreated !== undefined && justCreated !== selection.id) setJustCreated(undefined);

  const open = (id: string) => {
    setQuery("");
    selection.select(id);
    pane.set("detail");
  };
  const create = () => {
    const id = `new:${Date.now()}`;
    setDraft(id, { name: "", description: "", body: "" });
    setJustCreated(id);
    open(id);
  };
  const install = () => setInstalling("");
  const installRooms = () => setInstalling("sayso:rooms");
  useKeys({ n: create, i: install });

  const dialog = installing !== undefined && (
    <InstallDialog
      suggested={installing}
      projects={library.projects}
      onDone={(name) => open(skillId(name))}
      onClose={() => setInstalling(undefined)}
    />
  );
  const problemLines = problems.map((problem) => <ErrorLine key={problem} text={problem} />);
  if (entries.length === 0 && !search) {
    return (
      <WholePane title={t("Prompts")}>
        <Empty title={t("No prompts or skills yet")}>
          <p>
            {t("Keep the prompts that you use again, with every version, and give them to your agents as commands.")}
          </p>
          <div className="buttons">
            <Button label={t("New prompt")} tone="primary" keys="n" onClick={create} />
            <Button label={t("Install a skill")} keys="i" onClick={install} />
            <Button label={t("Install the Rooms skill")} onClick={installRooms} />
          </div>
          {problemLines}
        </Empty>
        {dialog}
      </WholePane>
    );
  }
  return (
    <>
      <section className="list-pane" aria-label={t("Prompts")}>
        <header className="pane-header">
          <h1>{t("Prompts")}</h1>
          <SearchField label={t("Search prompts and skills")} compact value={query} onChange={setQuery} />
          <Menu
            align="end"
            trigger={
              <button className="link quiet filter">
                <Plus />
                {t("Add")}
              </button>
            }
            items={[
              { label: t("New prompt"), run: create },
              { label: t("Install a skill"), description: t("From a folder or a git URL"), run: install },
              {
                label: t("Install the Rooms skill"),
                description: t("Teaches an agent to negotiate for you"),
                run: installRooms,
              },
            ]}
          />
        </header>
        {problemLines}
        {entries.length === 0 ? (
          <Empty title={t("Nothing matches")} />
        ) : (
          <RowList
            label={t("Prompts and skills")}
            groups={groups}
            selection={selection}
            idOf={({ id }) => id}
            draw={(entry) => <EntryLine entry={entry} drafted={entry.id in unsaved} />}
          />
        )}
      </section>
      <DetailPane label={t("Selected prompt or skill")}>
        {selected && (
          <EntryDetail
            key={selected.id}
            entry={selected}
            isNew={selected.id === justCreated}
            library={library}
            open={open}
          />
        )}
      </DetailPane>
      {dialog}
    </>
  );
}

interface DetailProps {
  entry: Entry;
  isNew: boolean;
  library: Library;
  open: (id: string) => void;
}

function EntryDetail({ entry, isNew, library, open }: DetailProps) {
  switch (entry.kind) {
    case "draft":
      return <PromptEditor id={entry.id} draft={entry.draft} takesFocus={isNew} open={open} />;
    case "prompt":
      return <PromptDetail id={entry.id} prompt={entry.prompt} library={library} open={open} />;
    case "skill":
      return <SkillDetail skill={entry.skill} library={library} open={open} />;
    case "asset":
      return <AssetDetail id={entry.id} asset={entry.asset} open={open} />;
  }
}
