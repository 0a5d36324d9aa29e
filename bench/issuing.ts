// How long a frame keeps the JavaScript thread busy.
import * as GL from 'relume';
import { entriesFor } from './contenders/entries.js';
import { Placing } from './drawings/drawing.js';
import { makeSprite, scatter } from './drawings/images.js';
import { ROWS, type Row } from './drawings/rows.js';
import { chooseEntries, chooseRows, options } from './options.js';
import { race, type Entry, type Player, type Result } from './race.js';
import { bestPeer, figure, printTable, times, verdict } from './report.js';
import { openScreen, show } from './screen.js';
import { mainThreadMs } from './threads.js';

const TARGET = 5;
const SPRITES = 100_000;
const CONTENDERS = ['napi', 'skia-canvas', 'scene', 'builder', 'calls'];
const frames = options.frames ?? 15;

function raceOnThread(entries: Entry[]): Promise<Result[]> {
  const clocked = chooseEntries(entries).map((entry) => ({ ...entry, clock: mainThreadMs }));
  return race(clocked, frames);
}

async function compareWithPeers({ name, title, make }: Row): Promise<void> {
  const entries = entriesFor(make()).filter((entry) => CONTENDERS.includes(entry.name));
  const results = await raceOnThread(entries);
  const lines = results.map(({ entry, issue, busy, clocked }) => ({
    contender: entry.name,
    'calls ms': figure(issue),
    'busy ms': figure(busy),
    'its CPU ms': figure(clocked),
    "vs a peer's calls": entry.isPeer ? '' : times(bestPeer(results, 'issue') / busy),
    "vs a peer's busy": entry.isPeer ? '' : times(bestPeer(results, 'busy') / busy),
    target: entry.isPeer ? '' : verdict(bestPeer(results, 'busy') / busy, TARGET),
  }));
  printTable(`${name}: ${title}`, lines);
}

const transformsOf = (frame: number): Float32Array => scatter(SPRITES, 8, Placing.OnWholePixels, frame);

function withTransforms(use: (transforms: Float32Array) => unknown): Player {
  return {
    prepare(frame) {
      const transforms = transformsOf(frame);
      return { finish: () => use(transforms) };
    },
  };
}

async function addSprites(): Promise<Player> {
  const screen = await openScreen({ backend: 'cpu' });
  const id = await screen.blender.textures.fromBitmapData(makeSprite(8));
  return {
    ...withTransforms((transforms) => show(screen, new GL.SceneBuilder().addSprites(id, { transforms }).build())),
    close: () => screen.display.close(),
  };
}

async function compareWithCopy(): Promise<void> {
  const kept = new Float32Array(6 * SPRITES);
  const entries: Entry[] = [
    { name: 'new-copy', isPeer: true, open: () => withTransforms((transforms) => transforms.slice()) },
    { name: 'copy-in-place', isPeer: true, open: () => withTransforms((transforms) => kept.set(transforms)) },
    { name: 'builder', open: addSprites },
  ];
  const results = await raceOnThread(entries);
  const lines = results.map(({ entry, busy, clocked }) => ({
    contender: entry.name,
    'busy ms': figure(busy),
    'its CPU ms': figure(clocked),
    'of the quicker copy': entry.isPeer ? '' : times(busy / bestPeer(results, 'busy')),
  }));
  printTable('bulk: 100,000 sprites through addSprites, against one copy of their array', lines);
}

const rows = chooseRows([
  ...ROWS.filter(({ name }) => ['sprites', 'paths', 'chart', 'cards'].includes(name)).map((row) => ({
    name: row.name,
    run: () => compareWithPeers(row),
  })),
  { name: 'bulk', run: compareWithCopy },
]);
console.log(`
The JavaScript thread; medians of ${frames} frames. "Calls" is the drawing calls alone. "Busy" is all that the thread
does for a frame: for a peer it also rasterises, and for Relume it also calls update and takes the result.
Its CPU time leaves out any wait for a core, and includes the cost of reading that clock.`);
for (const { run } of rows) await run();
