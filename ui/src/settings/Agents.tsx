import { AgentList } from "../agents/AgentList";
import { navigate } from "../app/navigation";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { t } from "../i18n/t";

export function Agents() {
  async function sendSample() {
    if ((await act("request.sample", {})) !== undefined) navigate("inbox");
  }
  return (
    <>
      <AgentList />
      <div className="setting">
        <div>
          <p className="strong">{t("Seeing few requests?")}</p>
          <p className="muted">
            {t(
              "Sayso sees only what an agent asks, and in an automatic mode an agent asks little. Sessions shows each session’s mode.",
            )}
          </p>
        </div>
        <Button label={t("Send a sample request")} onClick={() => void sendSample()} />
      </div>
    </>
  );
}
