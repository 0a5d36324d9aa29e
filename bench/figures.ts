// What the benchmarks share.

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

const WARM_UP = 5;
export const FRAMES = 31;

/** Filters and edges differ a little between renderers. Drawing another picture differs by tens of levels. */
export const MAX_MEAN_DIFFERENCE = 2;

export function meanDifference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += Math.abs(a[i] - b[i]);
  return sum / ((a.length * 3) / 4); // the alpha is always 255
}

/** The median milliseconds of each contender. `prepare` is not timed, and gives what is. */
export async function timeInTurn<Contender>(
  contenders: Contender[],
  prepare: (frame: number) => (contender: Contender) => unknown,
): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let frame = 0; frame < WARM_UP + FRAMES; frame++) {
    const draw = prepare(frame);
    for (let turn = 0; turn < contenders.length; turn++) {
      const index = (frame + turn) % contenders.length;
      const start = performance.now();
      await draw(contenders[index]);
      if (frame >= WARM_UP) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}
