import * as Radix from "@radix-ui/react-dropdown-menu";
import { type ReactElement, type ReactNode, useRef, useState } from "react";
import { Keys } from "../keys/Keys";
import { keyName } from "../keys/useKeys";

export interface MenuItem {
  label: ReactNode;
  description?: ReactNode;
  run: () => void;
}

interface Props {
  trigger: ReactElement;
  heading?: string;
  items: MenuItem[];
  side?: "top" | "bottom";
  align?: "start" | "end";
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
}

const DOUBLE_TAP_MS = 400;

/** A menu whose first nine items can be chosen by number. */
export function Menu({ trigger, heading, items, side = "bottom", align = "start", open, onOpenChange }: Props) {
  const [ownOpen, setOwnOpen] = useState(false);
  // The menu goes inside the landmark of its button.
  const [button, setButton] = useState<HTMLElement | null>(null);
  const setOpen = onOpenChange ?? setOwnOpen;
  const isOpen = open ?? ownOpen;
  // On a phone the menu covers its button, so neither the tap that opens it nor a second one may reach an item.
  const touch = useRef({ isDown: false, openedAt: -Infinity });
  return (
    <Radix.Root modal={false} open={isOpen} onOpenChange={setOpen}>
      <Radix.Trigger
        asChild
        ref={setButton}
        onPointerDown={(event) => {
          touch.current.isDown = event.pointerType === "touch" && !isOpen;
          if (touch.current.isDown) event.preventDefault();
        }}
        onClick={({ timeStamp }) => {
          if (!touch.current.isDown) return;
          touch.current = { isDown: false, openedAt: timeStamp };
          setOpen(true);
        }}
      >
        {trigger}
      </Radix.Trigger>
      <Radix.Portal container={button?.closest("[role=dialog], main")}>
        <Radix.Content
          className="menu"
          side={side}
          align={align}
          sideOffset={6}
          collisionPadding={8}
          loop
          onKeyDownCapture={(event) => {
            const item = items[Number(keyName(event.nativeEvent)) - 1];
            const held = event.repeat && !event.key.startsWith("Arrow");
            if (!item && !held) return;
            event.preventDefault();
            event.stopPropagation();
            if (held) return;
            setOpen(false);
            item?.run();
          }}
        >
          {heading && <Radix.Label className="menu-heading">{heading}</Radix.Label>}
          {items.map(({ label, description, run }, index) => (
            <Radix.Item
              key={index}
              className="menu-item"
              onSelect={(event) =>
                event.timeStamp - touch.current.openedAt < DOUBLE_TAP_MS ? event.preventDefault() : run()
              }
            >
              <div>
                <div className="menu-label">{label}</div>
                {description && <div className="menu-description">{description}</div>}
              </div>
              {index < 9 && <Keys keys={String(index + 1)} silent />}
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
