// What the benchmark draws.
import type { Pixels } from 'relume';
import { seededRandom } from '../examples/demo/random.js';

export const WIDTH = 1920;
export const HEIGHT = 1080;
export const SIDE = 32;
export const COUNT = 10_000;
export const BACKGROUND = '#102030';

export interface Workload {
  name: string;
  /** Whether every transform is a move by whole pixels, which lets a contender use its plainest call. */
  aligned: boolean;
}

export const WORKLOADS: Workload[] = [
  { name: 'on whole pixels', aligned: true },
  { name: 'rotated, scaled 0.5 to 1.5, bilinear', aligned: false },
];

/** A soft, striped blob. No texel is opaque or empty, so there is nothing for a renderer to skip. */
export function makeSprite(): Pixels {
  const data = new Uint8Array(SIDE * SIDE * 4);
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      const reach = Math.max(0, 1 - Math.hypot(x - 15.5, y - 15.5) / 17);
      data.set([x * 8, y * 8, 128 + 120 * Math.sin(x + y), 4 + 240 * Math.sqrt(reach)], (y * SIDE + x) * 4);
    }
  }
  return { data, width: SIDE, height: SIDE };
}

/** Every sprite is somewhere new in each frame. */
export function makeTransforms({ aligned }: Workload, frame: number): Float32Array {
  const random = seededRandom(frame + 1);
  const transforms = new Float32Array(COUNT * 6);
  for (let i = 0; i < COUNT; i++) {
    const x = random() * (WIDTH - SIDE);
    const y = random() * (HEIGHT - SIDE);
    const angle = random() * 2 * Math.PI;
    const scale = 0.5 + random();
    const cos = scale * Math.cos(angle);
    const sin = scale * Math.sin(angle);
    const turned = [cos, sin, -sin, cos, x + (SIDE / 2) * (1 - cos + sin), y + (SIDE / 2) * (1 - sin - cos)];
    transforms.set(aligned ? [1, 0, 0, 1, Math.floor(x), Math.floor(y)] : turned, i * 6);
  }
  return transforms;
}
