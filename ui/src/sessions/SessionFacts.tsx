import { Fact } from "../components/Facts";
import { AgentText } from "../text/AgentText";
import { describeMode } from "../text/words";

export function SessionFacts({ cwd, branch, mode }: Record<"cwd" | "branch" | "mode", string | null | undefined>) {
  return (
    <dl className="facts">
      {cwd && (
        <Fact label="Folder">
          <AgentText className="code" text={cwd} line />
        </Fact>
      )}
      {branch && (
        <Fact label="Branch">
          <AgentText className="code" text={branch} line />
        </Fact>
      )}
      {mode && (
        <Fact label="Mode">
          <AgentText text={describeMode(mode).name} line />{" "}
          <span className="muted afterword">{describeMode(mode).meaning}</span>
        </Fact>
      )}
    </dl>
  );
}
