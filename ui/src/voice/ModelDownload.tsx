import type { SpeechModel } from "../api/generated";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { Control } from "../settings/Setting";

/** Nothing is fetched until its button is pressed. */
export function ModelDownload({ model: { name, megabytes, download, problem } }: { model: SpeechModel }) {
  const what = megabytes ? t("{name} ({size} MB)", { name: name ?? "", size: megabytes }) : (name ?? "");
  const progress =
    download && t("{received} of {total} MB", { received: download.received_mb, total: download.total_mb });
  return (
    <div className="model-download">
      <Control
        label={download ? t("Downloading the speech model") : t("Voice needs a speech model")}
        about={t("Sayso fetches {what} from huggingface.co, once. It runs on this computer, and no audio leaves it.", {
          what,
        })}
      >
        <Button
          label={download ? t("Pause") : t("Download")}
          tone={download ? "plain" : "primary"}
          onClick={() => void act("voice.model.download", { running: !download })}
        />
      </Control>
      {download && (
        <p className="downloading muted">
          <progress aria-label={t("Download")} value={download.received_mb} max={download.total_mb || 1} />
          {progress}
        </p>
      )}
      {problem && <ErrorLine text={problem} />}
    </div>
  );
}
