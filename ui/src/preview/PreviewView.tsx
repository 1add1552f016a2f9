import type { Preview } from "../api/generated";
import { Fact } from "../components/Facts";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { useShortPath } from "../text/Path";
import { Diff } from "./Diff";

/** Files after these are listed with their content folded. */
const UNFOLDED_FILES = 10;

function Lines({ lines, className }: { lines: string[]; className?: string }) {
  return (
    <ul>
      {lines.map((line, index) => (
        <li key={index}>
          <AgentText className={className} text={line} line />
        </li>
      ))}
    </ul>
  );
}

/** The steps and targets, as rows for a `<dl className="facts">`. */
export function PreviewFacts({ preview: { steps, targets } }: { preview: Preview }) {
  const shorten = useShortPath();
  return (
    <>
      {steps.length > 0 && (
        <Fact label={steps.length > 1 ? t("Steps") : t("Summary")}>
          <Lines lines={steps} />
        </Fact>
      )}
      {targets.length > 0 && (
        <Fact label={targets.length > 1 ? t("Targets") : t("Target")}>
          <Lines lines={targets.map(shorten)} className="code" />
        </Fact>
      )}
    </>
  );
}

export function PreviewFiles({ preview }: { preview: Preview }) {
  return preview.files.map((file, index) => (
    <Diff key={file.path} file={file} lines={index < UNFOLDED_FILES ? undefined : 0} />
  ));
}

/** All that an action would do. */
export function PreviewView({ preview }: { preview: Preview }) {
  return (
    <div className="stack">
      <dl className="facts">
        <PreviewFacts preview={preview} />
      </dl>
      <PreviewFiles preview={preview} />
    </div>
  );
}
