import { useLayoutEffect } from "react";
import { useRead } from "../api/reads";

export function useTheme() {
  const theme = useRead("settings.get", {}).data?.values["appearance.theme"] ?? "system";
  useLayoutEffect(() => {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      const system = dark.matches ? "dark" : "light";
      document.documentElement.dataset.theme = theme === "system" ? system : theme;
    };
    apply();
    dark.addEventListener("change", apply);
    return () => dark.removeEventListener("change", apply);
  }, [theme]);
}
