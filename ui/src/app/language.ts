import { useEffect } from "react";
import { onPhone } from "../api/place";
import { useRead } from "../api/reads";
import { language, rememberLanguage, resolveLanguage } from "../i18n/language";
import { reloadKeepingStores } from "./store";

/** Text is translated as modules load, so another language takes a new page. */
export function useLanguage() {
  const chosen = useRead("settings.get", {}).data?.values["appearance.language"];
  useEffect(() => {
    if (chosen && onPhone) rememberLanguage(chosen);
    if (chosen && resolveLanguage(chosen) !== language) reloadKeepingStores();
  }, [chosen]);
}
