import type { Sandbox } from "../harness";

/** One row of the table in `docs/performance.md`. */
export interface Figure {
  name: string;
  value: number;
  unit: "× cat" | "×" | "ms" | "MiB" | "ticks" | "wake-ups" | "%" | "times";
  /** The most that the value may be. Without one, it is only shown. */
  target?: number;
  /** What the value was computed from. */
  detail: string;
}

/** A case that has only waiting left to do calls `letOthersRun`. */
export type Case = (sandbox: Sandbox, letOthersRun: () => void) => Promise<Figure[]>;

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** What is quick because it failed must not pass for fast. */
export function ensure(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

/** The median milliseconds with the large thing over those with the small one. They take turns, and turns to go first. */
export async function largeOverSmall<Thing>(
  [small, large]: readonly [Thing, Thing],
  rounds: number,
  time: (thing: Thing) => Promise<number>,
): Promise<Pick<Figure, "value" | "unit" | "detail">> {
  const warmUp = Math.ceil(rounds / 10);
  const sides = [small, large].map((thing) => ({ thing, samples: [] as number[] }));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const { thing, samples } of round % 2 ? sides : sides.toReversed()) samples.push(await time(thing));
  }
  const [withSmall = NaN, withLarge = NaN] = sides.map(({ samples }) => median(samples.slice(warmUp)));
  return { value: withLarge / withSmall, unit: "×", detail: `${withLarge.toFixed(2)} ms / ${withSmall.toFixed(2)} ms` };
}
