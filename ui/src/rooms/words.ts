import type { RoomSummary } from "../api/generated";
import { t } from "../i18n/t";

export const OUTCOMES: Record<string, string | undefined> = {
  agreement: t("Agreement"),
  partial: t("Partial agreement"),
  no_agreement: t("No agreement"),
};

export function standingOf({ status, asks_owner, turn, role, outcome }: RoomSummary): string {
  if (status === "expired") return t("Expired");
  if (status === "closed") return OUTCOMES[outcome ?? ""] ?? t("Closed");
  if (asks_owner) return t("Waiting for you");
  if (turn === null) return t("Either side can start");
  return turn === role ? t("Your agent’s turn") : t("The other side’s turn");
}
