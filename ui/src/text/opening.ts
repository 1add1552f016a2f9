const LONGEST = 200;

/** The first line of a Markdown text that says something, without its markup. A heading is the last resort. */
export function openingOf(markdown: string): string | undefined {
  const lines = markdown
    .slice(0, 10 * LONGEST)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^(```|---)/.test(line));
  return (lines.find((line) => !/^#+ /.test(line)) ?? lines[0])
    ?.replace(/^(#+|[-*>]) +/, "")
    .replaceAll(/`([^`]+)`|\*\*([^*]+)\*\*/g, "$1$2")
    .slice(0, LONGEST);
}
