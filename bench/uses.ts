// The rest as users call it: each use at its usual size and at ten times that, beside the peers that can do it.
import { inTemporaryFolder } from './folder.js';
import { chooseEntries, chooseRows, options } from './options.js';
import { race, type Result } from './race.js';
import { pictureOf, printTable, savePictures, speedOf, times } from './report.js';
import { DRAWINGS } from './uses/drawings.js';
import { LOADING } from './uses/loading.js';
import { PIXELS } from './uses/pixels.js';
import { SAVING } from './uses/saving.js';
import type { Use } from './uses/use.js';

const GROWTH = 10;
/** Short runs differ by about this much from one to the next. */
const NOISE = 1.2;

function growthOf({ entry, wall }: Result, usual: Result[]): string {
  const growth = wall / (usual.find((other) => other.entry.name === entry.name)?.wall ?? NaN);
  return `${growth > GROWTH * NOISE && !entry.isPeer ? 'FASTER THAN ITS INPUT ' : ''}${times(growth)}`;
}

async function runTrial(use: Use, size: number, folder: string, usual: Result[] = []): Promise<Result[]> {
  const isUsual = size === use.size;
  const frames = options.frames ?? (isUsual ? (use.frames ?? 9) : 3);
  const { entries, allowed } = await use.make(size, folder);
  const results = await race(chooseEntries(entries), frames, { warmUp: isUsual ? undefined : 1 });
  await savePictures(`${use.name}-${size}`, results);
  const lines = results.map((result) => ({
    ...speedOf(result, results, 1),
    grew: growthOf(result, usual),
    ...pictureOf(result, results, allowed),
  }));
  printTable(`${use.name}: ${size.toLocaleString('en')} ${use.title}; medians of ${frames}`, lines);
  return results;
}

const uses = chooseRows([...LOADING, ...DRAWINGS, ...PIXELS, ...SAVING]);
await inTemporaryFolder(async (folder) => {
  for (const use of uses) await runTrial(use, GROWTH * use.size, folder, await runTrial(use, use.size, folder));
});
