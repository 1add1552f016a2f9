import { useLayoutEffect } from "react";
import { useRead } from "../api/reads";

export function followSystemTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => void (document.documentElement.dataset.theme = dark.matches ? "dark" : "light");
  apply();
  dark.addEventListener("change", apply);
  return () => dark.removeEventListener("change", apply);
}

export function useTheme() {
  const theme = useRead("settings.get", {}).data?.values["appearance.theme"] ?? "system";
  useLayoutEffect(() => {
    if (theme === "system") return followSystemTheme();
    document.documentElement.dataset.theme = theme;
  }, [theme]);
}
