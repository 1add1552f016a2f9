import {
  CheckCheck,
  CircleAlert,
  CircleArrowUp,
  CircleCheck,
  CircleX,
  MessageSquare,
  MessagesSquare,
  ShieldX,
  Share2,
  Smartphone,
  Unplug,
  UserPlus,
  Wrench,
} from "lucide-react";
import { agentOf, sourceOf } from "../agents/askers";
import { RiskMark } from "../components/RiskMark";
import { Row } from "../components/Row";
import { t } from "../i18n/t";
import { isUnreachable } from "../linking/machines";
import { RequestLine } from "../request/RequestLine";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { openingOf } from "../text/opening";
import { sessionTitle } from "../text/words";
import { type Item, twinsOf } from "./items";

const NOTICE_ICONS = {
  message: MessageSquare,
  warning: CircleAlert,
  refused: ShieldX,
  approved: CheckCheck,
  crashed: CircleX,
  update: CircleArrowUp,
  repair: Wrench,
  paired: Smartphone,
  friend: UserPlus,
  shared: Share2,
  room: MessagesSquare,
  unreachable: Unplug,
};

export function ItemLine({ item, ticked }: { item: Item; ticked: boolean }) {
  switch (item.type) {
    case "request":
      return <RequestLine request={item.request} twins={twinsOf(item)} ticked={ticked} />;
    case "turn": {
      const { session } = item;
      const opening = openingOf(session.last_message ?? "");
      return (
        <Row
          icon={CircleCheck}
          title={<AgentText text={opening ?? t("Finished its turn")} line />}
          sample={session.sample}
          time={<Age since={session.turn_ended_at ?? session.last_seen_at} />}
          unreachable={isUnreachable(session.machine)}
          context={[session.machine?.name, session.project, agentOf(session), sessionTitle(session)]}
        />
      );
    }
    case "notice": {
      const { notice } = item;
      return (
        <Row
          icon={NOTICE_ICONS[notice.kind]}
          title={<AgentText className="supporting plain-weight" text={notice.title} line />}
          time={<Age since={notice.created_at} />}
          unreachable={isUnreachable(notice.machine)}
          context={[notice.machine?.name, notice.project, sourceOf(notice)]}
          status={notice.risk && <RiskMark risk={notice.risk} />}
        />
      );
    }
  }
}
