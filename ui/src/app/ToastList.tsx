import { CircleAlert, X } from "lucide-react";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { dismissToast, toasts } from "./toasts";

export function ToastList() {
  return (
    <div className="toasts" role="status" aria-live="polite" aria-atomic={false}>
      {toasts.useValue().map(({ id, text, problem, action }) => (
        <div key={id} className="toast" role={problem ? "alert" : undefined}>
          {problem && <CircleAlert className="risk-high" />}
          <div className="toast-body">
            <p>
              <AgentText text={text} />
            </p>
            {action && (
              <button
                className="link"
                onClick={() => {
                  dismissToast(id);
                  action.run();
                }}
              >
                {action.label}
              </button>
            )}
          </div>
          <button className="icon-button" aria-label={t("Dismiss")} onClick={() => dismissToast(id)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
