// What a body that runs in a process of its own gets.
import { readdirSync, readFileSync } from 'node:fs';
import * as GL from 'relume';
import { paint } from './pixels.js';
import { open } from './renderers.js';

export { default as assert } from 'node:assert/strict';
export { once } from 'node:events';
export { setTimeout as sleep } from 'node:timers/promises';
export { GL };
export * from './compositor.js';
export { fault } from './faults.js';
export * from './files.js';
export * from './pixels.js';
export { build, record } from './renderers.js';
export { eventually, seededRandom } from './system.js';

const endings = [];

/** Stands in for a test's context, for the helpers that need one. */
export const t = { after: (ending) => endings.unshift(ending) };

export async function end() {
  for (const ending of endings.splice(0)) await ending();
}

export function stage(backend, options) {
  return open(t, backend, options);
}

/** Opaque, quick to make, different for each number and different everywhere. */
export function pattern(number, width, height = width) {
  const row = paint(width, 1, (x) =>
    [x + number, number >> 8, (x >> 8) + 7 * number, 255].map((value) => value & 255),
  ).data;
  const data = new Uint8ClampedArray(Buffer.alloc(4 * width * height, row).buffer);
  for (let y = 0; y < height; y++) data[4 * (y * width + (y % width)) + 1] ^= 255;
  return { data, width, height };
}

export function same(actual, expected) {
  return Buffer.from(actual.data.buffer).equals(Buffer.from(expected.data.buffer));
}

/** The threads leave out those of Relume's pools, which start when they are first needed and are bounded by the cores. */
export function held() {
  globalThis.gc();
  const isPooled = (id) => {
    try {
      return /^relume-(worker|painter|decoder|keeper)/.test(readFileSync(`/proc/self/task/${id}/comm`, 'utf8'));
    } catch {
      return true; // it has just ended
    }
  };
  const threads = readdirSync('/proc/self/task').filter((id) => !isPooled(id)).length;
  return { residentMiB: process.memoryUsage.rss() >> 20, files: readdirSync('/proc/self/fd').length, threads };
}
