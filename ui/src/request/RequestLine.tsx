import {
  CircleHelp,
  Eye,
  FileText,
  Globe,
  List,
  type LucideIcon,
  Pencil,
  Plug,
  SquareCheckBig,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import { askerOf } from "../agents/askers";
import type { RequestRow, SubjectKind } from "../api/generated";
import { RiskMark } from "../components/RiskMark";
import { Row } from "../components/Row";
import { t } from "../i18n/t";
import { isUnreachable } from "../linking/machines";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { useShortPath } from "../text/Path";
import { subjectName } from "../text/words";
import { twinCount } from "./Twins";

export const SUBJECT_ICONS: Record<SubjectKind, LucideIcon> = {
  command: SquareTerminal,
  edit: Pencil,
  read: Eye,
  web: Globe,
  mcp: Plug,
  tool: Wrench,
  questions: CircleHelp,
  plan: List,
  action: FileText,
};

/** A verb, and then a path, which more words may follow. */
function FileSummary({ text }: { text: string }) {
  const [verb = "", ...words] = text.split(" ");
  const rest = useShortPath()(words.join(" "));
  return (
    <>
      <AgentText text={verb} line /> <AgentText className={words.length > 1 ? "" : "code"} text={rest} line />
    </>
  );
}

export function Summary({ text, kind }: { text: string; kind: SubjectKind | undefined }) {
  if (kind === "edit" || kind === "read") return <FileSummary text={text} />;
  return <AgentText className={kind === "command" ? "code" : ""} text={text} line />;
}

/** About as many characters of a command as a row has room for. */
const ROW_COLUMNS = 38;
const HEAD_COLUMNS = 10;
const TAIL_COLUMNS = 15;

/** A command that is too long for its row starts at its riskiest part, unless that is too short to say anything. */
function fromRiskyPart({ summary, summary_focus }: RequestRow): string {
  const characters = Array.from(summary);
  if (summary_focus <= 2 || characters.length <= ROW_COLUMNS) return summary;
  if (characters.length - summary_focus < TAIL_COLUMNS)
    return [...characters.slice(0, HEAD_COLUMNS), "…", ...characters.slice(-TAIL_COLUMNS)].join("");
  return `… ${characters.slice(summary_focus).join("")}`;
}

/** The title, or else the branch, tells apart the sessions of one project. */
export function RequestLine({
  request,
  twins,
  ticked,
}: {
  request: RequestRow;
  twins?: RequestRow[];
  ticked?: boolean;
}) {
  const { project, session_title, branch, kind, risk, machine } = request;
  const titled = session_title && kind !== "approval" && !twins;
  return (
    <Row
      icon={ticked ? SquareCheckBig : SUBJECT_ICONS[request.subject_kind]}
      tag={twins && twinCount(twins)}
      title={<Summary text={fromRiskyPart(request)} kind={request.subject_kind} />}
      sample={request.sample}
      unreachable={isUnreachable(machine)}
      time={<Age since={request.created_at} />}
      context={[
        machine?.name,
        project,
        (twins ?? [request]).map(askerOf),
        titled ? session_title : (request.action ?? branch ?? subjectName(request)),
      ]}
      status={request.judging ? t("The judge is looking") : risk && <RiskMark risk={risk} />}
    />
  );
}
