import { useMutation } from "@tanstack/react-query";
import { call } from "../api/client";
import { Button } from "../components/Button";
import { RiskMark } from "../components/RiskMark";
import { ErrorLine } from "../components/States";
import { Sentence } from "../i18n/Sentence";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";

export function JudgeTest() {
  const test = useMutation({ mutationFn: () => call("judge.test", {}), networkMode: "always" });
  const trial = test.data;
  return (
    <div className="setting">
      <div>
        <p className="strong">{t("Try it")}</p>
        <div role="status">
          {trial ? (
            <>
              <p className="supporting">
                <Sentence
                  text={t("It rated {example} in {millis} ms.", { millis: trial.millis })}
                  parts={{ example: <span className="code">{trial.example}</span> }}
                />
              </p>
              <p className="judge-rating">
                <RiskMark risk={trial.risk} /> <AgentText text={trial.reason} />
              </p>
            </>
          ) : (
            <p className="muted">{t("Asks it to rate a harmless command. Nothing is run.")}</p>
          )}
        </div>
        {test.error && <ErrorLine text={test.error.message} />}
      </div>
      <div className="buttons">
        <Button
          label={test.isPending ? t("Testing…") : t("Test")}
          unavailable={test.isPending}
          onClick={() => test.mutate()}
        />
      </div>
    </div>
  );
}
