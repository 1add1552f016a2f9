import { toast } from "../app/toasts";
import { t } from "../i18n/t";

export async function copy(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast({ text: t("Copied.") });
  } catch {
    toast({ text: t("The system refused the clipboard. Select the text and copy it instead."), problem: true });
  }
}

export function toastSaved(path: string) {
  toast({ text: t("Saved as {path}", { path }), action: { label: t("Copy path"), run: () => void copy(path) } });
}

export function CopyButton({ text, label = t("Copy") }: { text: string; label?: string }) {
  return (
    <button className="link quiet" onClick={() => void copy(text)}>
      {label}
    </button>
  );
}
