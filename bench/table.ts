// The main table: each row beside the peers that can draw it.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { entriesFor, LEGEND } from './contenders/entries.js';
import { ROWS } from './drawings/rows.js';
import { chooseEntries, chooseRows, options } from './options.js';
import { race } from './race.js';
import { bestPeer, pictureOf, printTable, savePictures, speedOf, times, type Line } from './report.js';
import { HEIGHT, WIDTH } from './screen.js';

function peakMemory(row: string, contender: string): string {
  if (!options.measuresMemory) return '';
  const program = fileURLToPath(new URL('peak-memory.js', import.meta.url));
  return execFileSync(process.execPath, [program, row, contender], {
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

const rows = chooseRows(ROWS);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}; ${WIDTH}x${HEIGHT}`);
console.log(`\n${LEGEND}`);
const summary: Line[] = [];
for (const { name, title, target, frames: usual = 21, isApart, make } of rows) {
  const frames = options.frames ?? usual;
  const drawing = make();
  const results = await race(chooseEntries(entriesFor(drawing)), frames, { isApart });
  await savePictures(name, results);
  const lines = results.map((result) => ({
    ...speedOf(result, results, target),
    'peak MiB': peakMemory(name, result.entry.name),
    ...pictureOf(result, results, drawing.allowed),
  }));
  printTable(`${name}: ${title}; medians of ${frames} frames`, lines);
  const ratios = results
    .filter(({ entry }) => !entry.isPeer)
    .map(({ entry, wall }) => [entry.name, times(bestPeer(results) / wall)] as const);
  summary.push({ row: name, target: `${target}x`, ...Object.fromEntries(ratios) });
}
if (summary.length > 1) printTable('Against the best peer; with one thread the target is half', summary);
