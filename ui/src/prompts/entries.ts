// The rows of the Prompts screen.

import type { AgentFolder, Asset, PromptSummary, Skill } from "../api/generated";
import type { Group } from "../components/RowList";
import { t } from "../i18n/t";
import { matches } from "../text/search";
import type { Draft, Drafts } from "./drafts";

export type Entry = { id: string; name: string; description: string } & (
  | { kind: "prompt"; prompt: PromptSummary }
  | { kind: "skill"; skill: Skill }
  | { kind: "asset"; asset: Asset }
  | { kind: "draft"; draft: Draft }
);

export interface Library {
  prompts: PromptSummary[];
  skills: Skill[];
  assets: Asset[];
  projects: string[];
}

export const FOLDERS: Record<AgentFolder, { path: string; use: string }> = {
  claude_commands: { path: ".claude/commands", use: t("A slash command in Claude Code") },
  claude_skills: { path: ".claude/skills", use: t("A skill that Claude Code picks up by itself") },
  agents_skills: { path: ".agents/skills", use: t("A skill for the agents that share this folder") },
};

export const promptId = (name: string) => `prompt:${name.toLowerCase()}`;
export const skillId = (name: string) => `skill:${name}`;
export const assetId = (path: string) => `asset:${path}`;

export function scopeOf({ project }: Asset): string {
  return project === null ? t("All projects") : (project.split(/[/\\]/).at(-1) ?? project);
}

export function copyState({ origin, link }: Asset): string | undefined {
  if (link !== null) return t("Link");
  if (origin?.changed) return t("Changed");
  return origin?.outdated ? t("Out of date") : undefined;
}

/** `foundByText` holds the prompts whose text has the query, which only the core can tell. */
export function groupsOf(library: Library, drafts: Drafts, query: string, foundByText: PromptSummary[]) {
  const prompts = library.prompts.map((prompt): Entry => ({
    ...prompt,
    id: promptId(prompt.name),
    kind: "prompt",
    prompt,
  }));
  const isDeleted = (entry: Entry) => entry.kind === "prompt" && entry.prompt.deleted_at !== null;
  const skills = library.skills.map((skill): Entry => ({ ...skill, id: skillId(skill.name), kind: "skill", skill }));
  const assets = library.assets.map((asset): Entry => ({ ...asset, id: assetId(asset.path), kind: "asset", asset }));

  // A draft outlives what it was an edit of, and can then be saved as a new prompt.
  const owners = new Set([...prompts, ...assets].map(({ id }) => id));
  const unowned = Object.entries(drafts)
    .flatMap(([id, draft]): Entry[] => (draft && !owners.has(id) ? [{ ...draft, id, kind: "draft", draft }] : []))
    .sort((a, b) => a.id.localeCompare(b.id));

  const byText = new Set(foundByText.map(({ name }) => promptId(name)));
  const group = (title: string, entries: Entry[]): Group<Entry> => {
    const isFound = (entry: Entry) => matches(query, [entry.name, entry.description]) || byText.has(entry.id);
    const items = entries.filter((entry) => entry.kind === "draft" || isFound(entry));
    return { title, count: items.length, items };
  };
  return [
    group(t("Drafts"), unowned),
    group(
      t("Saved prompts"),
      prompts.filter((entry) => !isDeleted(entry)),
    ),
    group(t("Skills"), skills),
    group(t("In the agents’ folders"), assets),
    group(t("Deleted"), prompts.filter(isDeleted)),
  ];
}
