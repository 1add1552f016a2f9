import type { ReactNode } from "react";
import { stayConnected } from "./connection";
import { install } from "./installation";
import { followLinks } from "./links";
import { PhoneApp } from "./PhoneApp";
import "./phone.css";

export function startPhone(): ReactNode {
  document.documentElement.dataset.phone = "";
  followLinks();
  stayConnected();
  // Without it the app still works while it is open and online.
  install().catch(console.warn);
  return <PhoneApp />;
}
