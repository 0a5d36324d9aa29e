// The arithmetic of results.
import type { Pixels } from 'relume';

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

const TILE = 40;

/** In levels of a colour channel. */
export interface Difference {
  mean: number;
  /** The most that the average colour of a tile differs. It finds one misplaced thing, and forgives shaded edges. */
  tile: number;
}

export function difference(a: Pixels, b: Pixels): Difference {
  const { width, height } = a;
  if (width !== b.width || height !== b.height) return { mean: Infinity, tile: Infinity };
  const columns = Math.ceil(width / TILE);
  const tiles = new Int32Array(3 * columns * Math.ceil(height / TILE));
  let sum = 0;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const tile = 3 * (Math.floor(y / TILE) * columns + Math.floor(x / TILE));
      for (let channel = 0; channel < 3; channel++) {
        const step = a.data[at + channel] - b.data[at + channel];
        sum += Math.abs(step);
        tiles[tile + channel] += step;
      }
    }
  }
  const worst = tiles.reduce((most, total) => Math.max(most, Math.abs(total)), 0);
  return { mean: sum / (3 * width * height), tile: worst / TILE ** 2 };
}
