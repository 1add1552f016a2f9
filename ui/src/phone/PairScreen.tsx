import { Smartphone } from "lucide-react";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { fromCore } from "../i18n/core";
import { t } from "../i18n/t";
import { pair, standing } from "./connection";
import { offeredCode } from "./links";
import { shouldInstallFirst } from "./pairing";

export function PairScreen() {
  const { problem } = standing.useValue();
  const code = offeredCode.useValue();
  const installs = shouldInstallFirst();
  return (
    <form
      className="scroll stack close"
      onSubmit={(event) => {
        event.preventDefault();
        if (code.trim()) void pair(code);
      }}
    >
      <div className="headline">
        <Smartphone className="emblem" />
        <h2>{t("Pair this device")}</h2>
        <p>
          {t("On your computer, open Settings → Devices and choose Pair a device. Scan the code, or type it here.")}
        </p>
      </div>
      {installs && (
        <p className="panel">
          {t(
            "To get notifications, first choose Share, then Add to Home Screen. Open Sayso from there, and type this code.",
          )}
        </p>
      )}
      <input
        type="text"
        className="pairing-code"
        aria-label={t("Pairing code")}
        placeholder="····-····-····"
        autoCapitalize="characters"
        autoComplete="off"
        spellCheck={false}
        value={code}
        onChange={(event) => offeredCode.set(event.target.value)}
      />
      {problem && <ErrorLine text={fromCore(problem.message)} />}
      <Button
        type="submit"
        label={installs ? t("Pair in the browser instead") : t("Pair")}
        tone={installs ? "plain" : "primary"}
        unavailable={!code.trim()}
      />
    </form>
  );
}
