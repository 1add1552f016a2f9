import { navigate } from "../app/navigation";
import { Button } from "../components/Button";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";

export function TranscriptButton({ sessionKey, tone }: { sessionKey: string; tone?: "primary" | "plain" }) {
  const open = () => navigate("sessions", { session: sessionKey });
  useKeys({ o: open });
  return <Button label={t("Open transcript")} tone={tone} keys="o" onClick={open} />;
}

export function ClearButton({ armed, onClear }: { armed: boolean; onClear: () => unknown }) {
  useKeys({ backspace: armed ? onClear : undefined });
  return <Button label={t("Clear")} keys="backspace" unavailable={!armed} onClick={onClear} />;
}
