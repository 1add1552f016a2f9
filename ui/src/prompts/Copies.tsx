import { useState } from "react";
import type { Asset, EntryKind } from "../api/generated";
import { Section } from "../components/Facts";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { assetId, copyState, FOLDERS, scopeOf } from "./entries";
import { ExportPreview } from "./ExportDialog";

interface Props {
  kind: EntryKind;
  name: string;
  assets: Asset[];
  open: (id: string) => void;
}

/** Where a prompt or a skill has been exported to. */
export function Copies({ kind, name, assets, open }: Props) {
  const [updating, setUpdating] = useState<Asset>();
  const copies = assets.filter(({ origin }) => origin?.kind === kind && origin.name === name);
  if (copies.length === 0) return null;
  return (
    <Section title={t("In the agents’ folders")} note={copies.length}>
      <ul className="lines" aria-label={t("Copies")}>
        {copies.map((asset) => (
          <li key={asset.path} className="spread">
            <button className="line-button" onClick={() => open(assetId(asset.path))}>
              <AgentText className="strong clip" text={scopeOf(asset)} line />
              <AgentText className="code muted clip" text={`${FOLDERS[asset.folder].path}/${asset.name}`} line />
              {copyState(asset) && <span className="tag risk-medium">{copyState(asset)}</span>}
            </button>
            {copyState(asset) ? (
              <button className="link" onClick={() => setUpdating(asset)}>
                {t("Export again")}
              </button>
            ) : (
              <span className="muted">{t("Up to date")}</span>
            )}
          </li>
        ))}
      </ul>
      {updating && (
        <ExportPreview
          args={{ kind, name, to: updating.folder, project: updating.project ?? undefined }}
          onClose={() => setUpdating(undefined)}
        />
      )}
    </Section>
  );
}
