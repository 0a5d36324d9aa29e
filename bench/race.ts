// Lets contenders take turns frame by frame, and times them.
import { setImmediate as yieldToLoop, setTimeout as sleep } from 'node:timers/promises';
import type { Pixels } from 'relume';
import { seededRandom } from '../examples/demo/random.js';
import { median } from './figures.js';

/** The timed part of a frame. */
export interface Turn {
  /** The drawing calls, where they can be told from the rasterising. */
  issue?(): void;
  /** Returns, or resolves, when the work is done. */
  finish(): unknown;
  /** Follows at once, and is not timed. */
  tidy?(): unknown;
}

export interface Player {
  /** Makes the frame's inputs, and is not timed. */
  prepare(frame: number): Turn | Promise<Turn>;
  /** What the last frame made. */
  read?(): Pixels | Promise<Pixels>;
  note?(): string;
  close?(): unknown;
  isOnGpu?: boolean;
}

export interface Entry {
  name: string;
  isPeer?: boolean;
  hasOneThread?: boolean;
  /** Levels by which its picture may differ beyond the row's own allowance, for a known reason. */
  slack?: number;
  /** For one on a GPU: the same on the CPU, which it has to beat. */
  rival?: string;
  /** The milliseconds of CPU time that a thread of interest has had. */
  clock?: () => number;
  /** Gives nothing where the machine lacks what it needs. */
  open(): Player | undefined | Promise<Player | undefined>;
}

/** In milliseconds a frame. */
export interface Times {
  wall: number;
  /** Of all the process's threads. */
  cpu: number;
  issue: number;
  /** The part of `wall` in which the event loop was not waiting. */
  busy: number;
  /** By the entry's own clock. */
  clocked: number;
}

export interface Result extends Times {
  entry: Entry;
  picture?: Pixels;
  note?: string;
  isOnGpu?: boolean;
}

/** Linux brings a thread's clock up to date when the thread stops, so this lets all of them stop first. */
async function readClock({ clock }: Entry): Promise<number> {
  if (!clock) return 0;
  await sleep(2);
  return clock();
}

async function time(entry: Entry, turn: Turn): Promise<Times> {
  await yieldToLoop(); // what the last contender left for the loop is not this one's cost
  const clocked = await readClock(entry);
  const usage = process.cpuUsage();
  const { idleTime } = performance.nodeTiming;
  const start = performance.now();
  turn.issue?.();
  const issue = performance.now() - start;
  await turn.finish();
  const wall = performance.now() - start;
  const { user, system } = process.cpuUsage(usage);
  const busy = wall - (performance.nodeTiming.idleTime - idleTime);
  return { wall, cpu: (user + system) / 1000, issue, busy, clocked: (await readClock(entry)) - clocked };
}

function medians(samples: Times[]): Times {
  const of = (key: keyof Times): number => median(samples.map((sample) => sample[key]));
  return { wall: of('wall'), cpu: of('cpu'), issue: of('issue'), busy: of('busy'), clocked: of('clocked') };
}

export interface Rules {
  warmUp?: number;
  /** Each draws frames of its own, or it would find in a cache what another has made. A last one is for comparing. */
  isApart?: boolean;
}

/** Gives the medians of `frames` frames, after those that warm up. */
export async function race(entries: Entry[], frames: number, rules: Rules = {}): Promise<Result[]> {
  const { warmUp = Math.ceil(frames / 5) + 1, isApart } = rules;
  const runners = [];
  for (const entry of entries) {
    const player = await entry.open();
    if (player) runners.push({ entry, player, samples: [] as Times[] });
  }
  const random = seededRandom(1);
  for (let frame = 0; frame < warmUp + frames; frame++) {
    // In a new order each time, so that none always finds the caches as the same neighbour left them.
    const order = runners.map((runner) => ({ ...runner, place: random() })).sort((a, b) => a.place - b.place);
    for (const { entry, player, samples } of order) {
      const turn = await player.prepare(isApart ? (frame + 1) * entries.length + entries.indexOf(entry) : frame);
      const sample = await time(entry, turn);
      await turn.tidy?.();
      if (frame >= warmUp) samples.push(sample);
    }
  }
  const results = [];
  for (const { entry, player, samples } of runners) {
    if (isApart) await time(entry, await player.prepare(0));
    const picture = await player.read?.();
    results.push({ ...medians(samples), entry, picture, note: player.note?.(), isOnGpu: player.isOnGpu });
    await player.close?.();
  }
  return results;
}
