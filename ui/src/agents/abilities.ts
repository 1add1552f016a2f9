import type { Ability, AbilityKind } from "../api/generated";
import { useRead } from "../api/reads";

/** Undefined while it is unknown. A control is then offered, and the core says if it cannot work. */
export function useAbility(agent: string | null, kind: AbilityKind): Ability | undefined {
  const agents = useRead("agent.list", {}).data;
  return agents?.find(({ id }) => id === agent)?.abilities.find((ability) => ability.kind === kind);
}
