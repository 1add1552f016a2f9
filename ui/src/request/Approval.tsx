import type { RequestDetail, State } from "../api/generated";
import { navigate } from "../app/navigation";
import { Fact } from "../components/Facts";
import { t } from "../i18n/t";
import { Arguments } from "../preview/Arguments";
import { PreviewFacts, PreviewFiles } from "../preview/PreviewView";
import { AgentText } from "../text/AgentText";
import { clock } from "../text/time";
import { eventName } from "../text/words";

function stepsTo({ state, response }: RequestDetail): State[] {
  if (state === "rejected" || state === "canceled") return ["open", state];
  return ["open", response?.type === "reject" ? "rejected" : "approved", state === "failed" ? state : "executed"];
}

export function Progress({ request }: { request: RequestDetail }) {
  const { state } = request;
  return (
    <ol className="progress" aria-label={t("Progress")}>
      {stepsTo(request).map((step) => (
        <li key={step} aria-current={step === state && "step"}>
          {step === "open" ? t("state|Open") : eventName(step, request)}
          {step === "open" && state === "open" && (
            <span className="muted">{t("since {time}", { time: clock(request.created_at) })}</span>
          )}
        </li>
      ))}
    </ol>
  );
}

export function Approval({ request, whyItAsks }: { request: RequestDetail; whyItAsks: string }) {
  const { preview, action, surface } = request;
  const viewPolicy = () =>
    navigate("settings", { section: "actions", action: action ?? undefined, surface: surface ?? undefined });
  return (
    <>
      <dl className="facts">
        {preview && <PreviewFacts preview={preview} />}
        <Fact label={t("Why it asks")}>
          <div className="spread">
            <AgentText text={whyItAsks} line />
            <button className="link" onClick={viewPolicy}>
              {t("View policy")}
            </button>
          </div>
        </Fact>
      </dl>
      {preview && <PreviewFiles preview={preview} />}
      <Arguments title={t("Arguments")} name={action} value={request.input} />
    </>
  );
}
