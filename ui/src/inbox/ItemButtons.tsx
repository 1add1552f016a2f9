import { navigate } from "../app/navigation";
import { Button } from "../components/Button";
import { useKeys } from "../keys/useKeys";

export function TranscriptButton({ sessionKey, tone }: { sessionKey: string; tone?: "primary" | "plain" }) {
  const open = () => navigate("sessions", { session: sessionKey });
  useKeys({ o: open });
  return <Button label="Open transcript" tone={tone} keys="o" onClick={open} />;
}

export function ClearButton({ armed, onClear }: { armed: boolean; onClear: () => unknown }) {
  useKeys({ backspace: armed ? onClear : undefined });
  return <Button label="Clear" keys="backspace" unavailable={!armed} onClick={onClear} />;
}
