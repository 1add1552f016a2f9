import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { PromptSummary } from "../api/generated";
import { useRead } from "../api/reads";
import { toast } from "../app/toasts";
import { Section } from "../components/Facts";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { Diff } from "../preview/Diff";
import { PreviewDialog } from "../preview/PreviewDialog";
import { AgentText } from "../text/AgentText";
import { FoldNote } from "../text/FoldedText";
import { clock, day } from "../text/time";
import { counted } from "../text/words";

const PAGE = 20;

export function Versions({ prompt: { name, version: latest } }: { prompt: PromptSummary }) {
  const history = useRead("prompt.history", { name });
  const [shown, setShown] = useState(PAGE);
  const [unfolded, setUnfolded] = useState<number>();
  const [restoring, setRestoring] = useState<number>();
  if (!history.data) return <Unread read={history} what={t("the versions")} />;
  const { versions } = history.data;
  return (
    <Section title={t("Versions")} note={versions.length}>
      <ul className="lines" aria-label={t("Versions")}>
        {versions.slice(0, shown).map(({ version, author, saved_at, restored_from }) => (
          <li key={version}>
            <div className="spread">
              <button
                className="line-button"
                aria-expanded={unfolded === version}
                onClick={() => setUnfolded(unfolded === version ? undefined : version)}
              >
                {unfolded === version ? <ChevronDown /> : <ChevronRight />}
                <span className="strong">{t("Version {version}", { version })}</span>
                <span className="dotted clip">
                  <span>{`${day(saved_at)} ${clock(saved_at)}`}</span>
                  <AgentText text={author} line />
                  {restored_from !== null && (
                    <span>{t("Restored from version {restored_from}", { restored_from })}</span>
                  )}
                </span>
              </button>
              {version === latest ? (
                <span className="muted">{t("Latest")}</span>
              ) : (
                <button
                  className="link"
                  aria-label={t("Restore version {version}", { version })}
                  onClick={() => setRestoring(version)}
                >
                  {t("Restore")}
                </button>
              )}
            </div>
            {unfolded === version && <Changes name={name} version={version} />}
          </li>
        ))}
      </ul>
      {versions.length > shown && (
        <FoldNote what={counted(versions.length - shown, "version")} onMore={() => setShown(shown + PAGE)} />
      )}
      {restoring !== undefined && (
        <PreviewDialog
          title={t("Restore version {version}", { version: restoring })}
          label={t("Restore")}
          action="prompt.restore"
          args={{ name, version: restoring }}
          onDone={() => toast({ text: t("Version {version} is the latest again.", { version: restoring }) })}
          onClose={() => setRestoring(undefined)}
        />
      )}
    </Section>
  );
}

function Changes({ name, version }: { name: string; version: number }) {
  const read = useRead("prompt.history", { name, version });
  if (!read.data) return <Unread read={read} what={t("the changes")} />;
  return (
    <div className="version-changes">
      {read.data.changes.length === 0 && <p className="muted">{t("The text is the same as in the version before.")}</p>}
      {read.data.changes.map((file) => (
        <Diff key={file.path} file={{ ...file, kind: "modify" }} />
      ))}
    </div>
  );
}
