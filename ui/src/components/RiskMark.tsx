import type { Risk } from "../api/generated";
import { t } from "../i18n/t";

const NAMES: Record<Risk, string> = { low: t("Low"), medium: t("Medium"), high: t("High") };
const LONG_NAMES: Record<Risk, string> = { low: t("Low risk"), medium: t("Medium risk"), high: t("High risk") };

export function RiskShape({ risk }: { risk: Risk }) {
  if (risk === "low") return null;
  return (
    <svg className="risk-shape" viewBox="0 0 12 12" fill="currentColor" fillRule="evenodd" aria-hidden>
      {risk === "high" ? (
        <path d="M5.2 1a.9.9 0 0 1 1.6 0l5 9a.9.9 0 0 1-.8 1.3H1A.9.9 0 0 1 .2 10zm.1 3v3.7h1.4V4zm0 4.6V10h1.4V8.6z" />
      ) : (
        <path d="M6 .2 11.8 6 6 11.8.2 6zm0 1.9v7.8L9.9 6z" />
      )}
    </svg>
  );
}

/** Risk is always a word and a shape as well as a colour. */
export function RiskMark({ risk, long }: { risk: Risk; long?: boolean }) {
  return (
    <span className={`risk risk-${risk}`}>
      <RiskShape risk={risk} />
      {(long ? LONG_NAMES : NAMES)[risk]}
    </span>
  );
}
