import { Fact } from "../components/Facts";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { Path } from "../text/Path";
import { describeMode } from "../text/words";

type Props = Record<"agent" | "cwd" | "branch" | "mode", string | null | undefined>;

export function SessionFacts({ agent, cwd, branch, mode }: Props) {
  return (
    <dl className="facts">
      {cwd && (
        <Fact label={t("Folder")}>
          <Path path={cwd} />
        </Fact>
      )}
      {branch && (
        <Fact label={t("Branch")}>
          <AgentText className="code" text={branch} line />
        </Fact>
      )}
      {mode && (
        <Fact label={t("Mode")}>
          <AgentText text={describeMode(agent, mode).name} line />{" "}
          <span className="muted afterword">{describeMode(agent, mode).meaning}</span>
        </Fact>
      )}
    </dl>
  );
}
