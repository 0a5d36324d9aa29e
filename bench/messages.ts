// Async calls, against messages to a worker thread and back.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { chooseEntries, chooseRows, options } from './options.js';
import { race, type Entry, type Player } from './race.js';
import { figure, printTable, speedOf } from './report.js';
import { openScreen } from './screen.js';

const TARGET = 2;
const ECHO = `const { parentPort } = require('node:worker_threads');
parentPort.on('message', (message) => parentPort.postMessage(message));`;

type Call = () => Promise<unknown>;
type Pattern = (call: Call, count: number) => Promise<unknown>;

const allAtOnce: Pattern = (call, count) => Promise.all(Array.from({ length: count }, call));
const oneAtATime: Pattern = async (call, count) => {
  for (let i = 0; i < count; i++) await call();
};

/** The least that gives a promise for each message: a number goes there and back. */
async function openWorker(run: (call: Call) => Promise<unknown>): Promise<Player> {
  const worker = new Worker(ECHO, { eval: true });
  await once(worker, 'online');
  const waiting = new Map<number, (value: number) => void>();
  let sent = 0;
  worker.on('message', (number: number) => {
    waiting.get(number)?.(number);
    waiting.delete(number);
  });
  const call: Call = () =>
    new Promise((resolve) => {
      waiting.set(++sent, resolve);
      worker.postMessage(sent);
    });
  return { prepare: () => ({ finish: () => run(call) }), close: () => worker.terminate() };
}

/** The render thread answers `info`, with an object. */
async function openRelume(run: (call: Call) => Promise<unknown>): Promise<Player> {
  const { display, blender } = await openScreen({ backend: 'cpu' });
  const id = await blender.textures.fromColor(1, 1, 'black');
  return { prepare: () => ({ finish: () => run(() => blender.textures.info(id)) }), close: () => display.close() };
}

for (const { name, title, pattern, count } of chooseRows([
  { name: 'throughput', title: '20,000 calls at once', pattern: allAtOnce, count: 20_000 },
  { name: 'latency', title: '1,000 calls, one at a time', pattern: oneAtATime, count: 1000 },
])) {
  const run = (call: Call): Promise<unknown> => pattern(call, count);
  const entries: Entry[] = [
    { name: 'worker', isPeer: true, open: () => openWorker(run) },
    { name: 'textures.info', open: () => openRelume(run) },
  ];
  const results = await race(chooseEntries(entries), options.frames ?? 15);
  const lines = results.map((result) => ({
    ...speedOf(result, results, TARGET),
    'µs a call': figure((1000 * result.wall) / count),
    'calls a second': figure((1000 * count) / result.wall),
  }));
  printTable(`${name}: ${title}`, lines);
}
