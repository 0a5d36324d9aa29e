// Prints how many MiB a contender adds to a fresh process at its peak: peak-memory.js ROW CONTENDER
import { writeFileSync } from 'node:fs';
import { filesOf } from './contenders/canvases.js';
import { entriesFor } from './contenders/entries.js';
import { ROWS } from './drawings/rows.js';
import { collectGarbage, residentMiB } from './memory.js';

const FRAMES = 4;

const [row, contender] = process.argv.slice(2);
const drawing = ROWS.find(({ name }) => name === row)?.make();
const entry = drawing && entriesFor(drawing).find(({ name }) => name === contender);
if (!drawing || !entry) throw new Error(`${contender} does not draw ${row}`);

// The libraries and the images that a contender is given are not counted.
if (entry.takesFiles) await filesOf(drawing);
collectGarbage();
writeFileSync('/proc/self/clear_refs', '5'); // forgets the peak so far
const before = residentMiB('VmRSS');
const player = await entry.open();
for (let frame = 0; player && frame < FRAMES; frame++) {
  const turn = await player.prepare(frame);
  turn.issue?.();
  await turn.finish();
}
console.log((residentMiB('VmHWM') - before).toFixed(0));
await player?.close?.();
