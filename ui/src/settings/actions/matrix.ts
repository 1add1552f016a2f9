import type { ActionInfo, Policy, PolicyCell, Surface } from "../../api/generated";
import { act, toast } from "../../app/toasts";
import { plural, sentences, t } from "../../i18n/t";
import { matches } from "../../text/search";
import { counted } from "../../text/words";

export const POLICIES: Policy[] = ["allow", "ask", "disabled"];
export const POLICY_NAMES: Record<Policy, string> = { allow: t("Allow"), ask: t("Ask"), disabled: t("Off") };

export interface Place {
  action: ActionInfo;
  cell: PolicyCell;
}

/** What the cell falls back to: its default, or an administrator's floor where that is stricter. */
function fallback({ default: preset, options, managed }: PolicyCell): Policy {
  if (!managed || options.includes(preset)) return preset;
  return POLICIES.slice(POLICIES.indexOf(preset)).find((policy) => options.includes(policy)) ?? "disabled";
}

export const isChanged = (cell: PolicyCell) =>
  cell.offered && cell.options.length > 1 && cell.policy !== fallback(cell);

export function placesOf(actions: ActionInfo[], surface?: Surface): Place[] {
  return actions.flatMap((action) =>
    action.cells.filter((cell) => !surface || cell.surface === surface).map((cell) => ({ action, cell })),
  );
}

export function findActions(actions: ActionInfo[], query: string, changedOnly: boolean): ActionInfo[] {
  return actions.filter(
    ({ id, title, area, aliases, cells }) =>
      matches(query, [id, title, area, ...aliases]) && (!changedOnly || cells.some(isChanged)),
  );
}

export function byArea(actions: ActionInfo[]): [string, ActionInfo[]][] {
  const areas = [...new Set(actions.map(({ area }) => area))];
  return areas.map((area) => [area, actions.filter((action) => action.area === area)]);
}

/** The changes that set many cells, or reset them for null. Cells that cannot take the policy are counted apart. */
export function planChanges(places: Place[], policy: Policy | null) {
  const differing = places.filter(({ cell }) => (policy ? cell.offered && cell.policy !== policy : isChanged(cell)));
  const changes = differing
    .filter(({ cell }) => !policy || cell.options.includes(policy))
    .map(({ action, cell }) => ({ action: action.id, surface: cell.surface, policy }));
  return { changes, restricted: differing.length - changes.length };
}

export async function setMany(places: Place[], policy: Policy | null) {
  const { changes, restricted } = planChanges(places, policy);
  if (changes.length > 0 && (await act("policy.update", { changes })) === undefined) return;
  const left =
    policy &&
    restricted > 0 &&
    plural(restricted, "{count} other cannot be {policy}.", "{count} others cannot be {policy}.", {
      policy: POLICY_NAMES[policy],
    });
  toast({ text: sentences(t("Changed {cells}.", { cells: counted(changes.length, "cell") }), left) });
}

export function setOne({ action, cell }: Place, policy: Policy | null) {
  const possible = policy ? cell.offered && cell.options.includes(policy) : isChanged(cell);
  if (possible) void act("policy.set", { action: action.id, surface: cell.surface, policy });
}
