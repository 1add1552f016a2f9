import { useRead } from "../api/reads";
import { AgentText } from "./AgentText";

export function shortenHome(path: string, home: string | null | undefined): string {
  const folder = home?.replace(/[/\\]+$/, "");
  if (!folder || !path.startsWith(folder)) return path;
  const rest = path.slice(folder.length);
  return /^([/\\]|$)/.test(rest) ? `~${rest}` : path;
}

export function useShortPath(): (path: string) => string {
  const home = useRead("settings.get", {}).data?.home;
  return (path) => shortenHome(path, home);
}

/** A path that Sayso knows to be one. A command's text is never shortened. */
export function Path({ path, className = "" }: { path: string; className?: string }) {
  return <AgentText className={`code ${className}`} text={useShortPath()(path)} line />;
}
