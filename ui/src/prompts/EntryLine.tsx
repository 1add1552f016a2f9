import { Box, FilePen, FileText, FolderOpen, SquareSlash, Trash2 } from "lucide-react";
import { Row } from "../components/Row";
import { t } from "../i18n/t";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { copyState, type Entry, FOLDERS, scopeOf } from "./entries";

export function EntryLine({ entry, drafted }: { entry: Entry; drafted: boolean }) {
  const title = <AgentText text={entry.name || t("New prompt")} line />;
  const status = drafted && <span className="tag">{t("Draft")}</span>;
  switch (entry.kind) {
    case "draft":
      return <Row icon={FilePen} title={title} time={null} context={[t("Not saved yet")]} status={status} />;
    case "prompt": {
      const { version, saved_at, deleted_at } = entry.prompt;
      return (
        <Row
          icon={deleted_at ? Trash2 : FileText}
          title={title}
          time={<Age since={deleted_at ?? saved_at} />}
          context={[t("Version {version}", { version }), entry.description]}
          status={status}
        />
      );
    }
    case "skill": {
      const { commit, installed_at } = entry.skill;
      const context = [commit ? "Git" : t("Folder"), entry.description];
      return <Row icon={Box} title={title} time={<Age since={installed_at} />} context={context} />;
    }
    case "asset": {
      const { asset } = entry;
      return (
        <Row
          icon={asset.folder === "claude_commands" ? SquareSlash : FolderOpen}
          title={title}
          time={null}
          context={[scopeOf(asset), FOLDERS[asset.folder].path]}
          status={status || copyState(asset)}
        />
      );
    }
  }
}
