// The Vulkan back end on whatever driver there is, against SDL2's OpenGL renderer.
import type { RelumeError } from 'relume';
import { nativePeer } from './contenders/entries.js';
import { playBuilder } from './contenders/scenes.js';
import { Placing, type ImageDrawing } from './drawings/drawing.js';
import { sprites } from './drawings/images.js';
import { chooseEntries, chooseRows, options } from './options.js';
import { race, type Player, type Result } from './race.js';
import { figure, pictureOf, printTable, savePictures, times, verdict, type Line } from './report.js';
import { mainThreadMs, renderThreadMs } from './threads.js';

const TARGET = 2;

async function playOnVulkan(drawing: ImageDrawing): Promise<Player | undefined> {
  try {
    return await playBuilder(drawing, { backend: 'vulkan' });
  } catch (error) {
    if ((error as RelumeError).code !== 'ERR_NO_DEVICE') throw error;
    console.error('There is no Vulkan device');
  }
}

/** SDL's calls only queue. Its thread then hands them to the driver, which in software also does the vertices there. */
function ownTime({ entry, issue, clocked }: Result, sdl?: Result): Line {
  const against = entry.isPeer ? undefined : sdl;
  return {
    'calls ms': figure(issue),
    "its thread's CPU ms": figure(clocked),
    "vs SDL's thread": times((against?.clocked ?? NaN) / clocked),
    "vs SDL's calls": times((against?.issue ?? NaN) / clocked),
    target: verdict((against?.issue ?? NaN) / clocked, TARGET),
  };
}

/** The target is for hardware. */
function frameTime({ entry, wall, cpu, isOnGpu }: Result, sdl?: Result): Line {
  const ratio = (sdl?.wall ?? NaN) / wall;
  return {
    ms: figure(wall),
    'CPU ms': figure(cpu),
    'vs SDL': times(ratio),
    target: !entry.isPeer && isOnGpu && sdl?.isOnGpu ? verdict(ratio, TARGET) : '',
  };
}

for (const { name, title, count, columns } of chooseRows([
  { name: 'thread', title: "the render thread's own time for 100,000 sprites", count: 100_000, columns: ownTime },
  { name: 'swarm', title: '200,000 moving sprites', count: 200_000, columns: frameTime },
])) {
  const drawing = sprites(count, 8, Placing.OnWholePixels);
  const entries = [
    { ...nativePeer('sdl-gl', drawing), clock: mainThreadMs },
    { name: 'vulkan', open: () => playOnVulkan(drawing), clock: renderThreadMs },
  ];
  const results = await race(chooseEntries(entries), options.frames ?? 11);
  await savePictures(name, results);
  const sdl = results.find(({ entry }) => entry.isPeer);
  const lines = results.map((result) => ({
    contender: result.entry.name,
    driver: result.isOnGpu ? 'hardware' : 'SOFTWARE',
    ...columns(result, sdl),
    ...pictureOf(result, results),
  }));
  printTable(`${name}: ${title} of 8x8`, lines);
}
