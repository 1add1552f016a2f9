import { toast } from "../app/toasts";

export async function copy(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast({ text: "Copied." });
  } catch {
    toast({ text: "The system refused the clipboard. Select the text and copy it instead.", problem: true });
  }
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  return (
    <button className="link quiet" onClick={() => void copy(text)}>
      {label}
    </button>
  );
}
