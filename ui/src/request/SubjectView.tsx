import type { RequestDetail } from "../api/generated";
import { t } from "../i18n/t";
import { Arguments } from "../preview/Arguments";
import { PreviewFiles } from "../preview/PreviewView";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { oneLine } from "../text/hidden";
import { useShortPath } from "../text/Path";
import { Approval } from "./Approval";
import { BriefView } from "./BriefView";
import { takesAnswers } from "./choices";
import { Command } from "./Command";
import { Plan } from "./Plan";
import { Questions } from "./Questions";
import { QuestionText } from "./QuestionText";
import { Reasons } from "./Reasons";
import type { Answering } from "./useAnswer";

function ToolCall({ request, target }: { request: RequestDetail; target: string }) {
  const { preview, reasons, tool, input } = request;
  // A note may mean that the diff leaves something out.
  const diffSaysAll = preview?.files.length && preview.files.every(({ hunks, note }) => hunks.length > 0 && !note);
  return (
    <>
      <div className="panel command-panel">
        <FoldedText className="command" text={target} />
        <Reasons reasons={reasons} />
        {preview?.steps.map((step) => (
          <AgentText key={step} className="block supporting" text={step} />
        ))}
      </div>
      {preview && <PreviewFiles preview={preview} />}
      {!diffSaysAll && <Arguments title={t("Input")} name={tool} value={input} />}
    </>
  );
}

/** Whatever a shell call carries beside its command, such as a wish to leave the sandbox. */
function CommandOptions({ request: { input, tool } }: { request: RequestDetail }) {
  const fields = input && typeof input === "object" ? Object.entries(input) : [];
  const options = fields.filter(([key]) => key !== "command" && key !== "description");
  return options.length > 0 && <Arguments title={t("Options")} name={tool} value={Object.fromEntries(options)} />;
}

/** The thing that is asked about, whole. */
export function SubjectView({ request, answering }: { request: RequestDetail; answering?: Answering }) {
  const { subject, preview } = request;
  const shorten = useShortPath();
  switch (subject.type) {
    case "command":
      return (
        <>
          <Command command={subject.command} reasons={request.reasons} />
          <CommandOptions request={request} />
        </>
      );
    case "edit": {
      const paths = preview && preview.files.length > 1 ? preview.files.map(({ path }) => path) : [subject.path];
      return <ToolCall request={request} target={paths.map((path) => oneLine(shorten(path))).join("\n")} />;
    }
    case "read":
      return <ToolCall request={request} target={shorten(subject.path)} />;
    case "web":
      return <ToolCall request={request} target={subject.target} />;
    case "mcp":
      return <ToolCall request={request} target={`${subject.server} › ${subject.tool}`} />;
    case "tool":
      return <ToolCall request={request} target={subject.name} />;
    case "plan":
      return <Plan markdown={subject.markdown} title={request.summary} />;
    case "action":
      return <Approval request={request} whyItAsks={subject.why_it_asks} />;
    case "questions":
      return (
        <>
          {request.brief && <BriefView brief={request.brief} />}
          {answering && takesAnswers(request) ? (
            <Questions request={request} answering={answering} />
          ) : (
            <QuestionText request={request} />
          )}
          <Reasons reasons={request.reasons} />
        </>
      );
  }
}
