import { Search } from "lucide-react";
import { Fragment } from "react";
import { onPhone } from "../api/place";
import { useRead } from "../api/reads";
import { t } from "../i18n/t";
import { TalkButton } from "../voice/TalkButton";
import { navigate, overlay } from "./navigation";
import { SCREENS } from "./screens";

export function Sidebar({ current }: { current: string }) {
  const inbox = useRead("inbox.get", {}).data;
  const count = inbox ? inbox.requests.filter(({ judging }) => !judging).length + inbox.your_turn.length : 0;
  const marked = SCREENS.find(({ id }) => id === current)?.under ?? current;
  return (
    <nav className="sidebar" aria-label={t("Screens")}>
      <div className="brand">
        <span>Sayso</span>
        <button
          className="icon-button"
          aria-label={t("Commands")}
          title={t("Commands")}
          onClick={() => overlay.set("palette")}
        >
          <Search />
        </button>
      </div>
      {SCREENS.filter(({ under }) => !under).map(({ id, label, icon: Icon }) => (
        <Fragment key={id}>
          {id === "settings" && !onPhone && <TalkButton />}
          <button className="nav-item" aria-current={id === marked && "page"} onClick={() => navigate(id)}>
            <Icon />
            <span className="nav-label">{label}</span>
            {id === "inbox" && count > 0 && <span className="nav-count">{count}</span>}
          </button>
        </Fragment>
      ))}
    </nav>
  );
}
