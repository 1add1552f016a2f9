import { useMutation } from "@tanstack/react-query";
import { call } from "../api/client";
import { Button } from "../components/Button";
import { RiskMark } from "../components/RiskMark";
import { ErrorLine } from "../components/States";
import { AgentText } from "../text/AgentText";

export function JudgeTest() {
  const test = useMutation({ mutationFn: () => call("judge.test", {}), networkMode: "always" });
  const trial = test.data;
  return (
    <div className="setting">
      <div>
        <p className="strong">Try it</p>
        <div role="status">
          {trial ? (
            <>
              <p className="supporting">
                It rated <span className="code">{trial.example}</span> in {trial.millis.toLocaleString("en")} ms.
              </p>
              <p className="judge-rating">
                <RiskMark risk={trial.risk} /> <AgentText text={trial.reason} />
              </p>
            </>
          ) : (
            <p className="muted">Asks it to rate a harmless command. Nothing is run.</p>
          )}
        </div>
        {test.error && <ErrorLine text={test.error.message} />}
      </div>
      <div className="buttons">
        <Button
          label={test.isPending ? "Testing…" : "Test"}
          unavailable={test.isPending}
          onClick={() => test.mutate()}
        />
      </div>
    </div>
  );
}
