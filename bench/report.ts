// Judges results and prints them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeImage } from 'relume';
import { difference, type Difference } from './figures.js';
import { options } from './options.js';
import type { Result } from './race.js';

/** Filters and edges differ a little between renderers. */
const USUALLY_ALLOWED: Difference = { mean: 2, tile: 8 };

export type Line = Record<string, string>;

/** The keys are the headings. A column with nothing in it is left out, and the one with no heading holds words. */
export function printTable(title: string, lines: Line[]): void {
  if (!lines.length) return;
  const headings = [...new Set(lines.flatMap(Object.keys))].filter((key) => lines.some((line) => line[key]));
  const rows = [headings, ...lines.map((line) => headings.map((key) => line[key] ?? ''))];
  const widths = headings.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column && headings[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  console.log(`\n${title}`);
  for (const row of rows) console.log(`  ${row.map(pad).join('   ')}`.trimEnd());
}

export const figure = (value: number): string => value.toFixed(value < 1 ? 3 : value < 100 ? 2 : 0);
export const times = (ratio: number): string => (Number.isFinite(ratio) ? `${ratio.toFixed(2)}x` : '');
export const verdict = (ratio: number, target: number): string =>
  Number.isFinite(ratio) ? `${target}x ${ratio >= target ? '   met' : 'MISSED'}` : '';

/** NaN where there is no peer. One on a GPU is no measure for the CPU. */
export function bestPeer(results: Result[], key: 'wall' | 'issue' | 'busy' = 'wall'): number {
  const peers = results.filter(({ entry, isOnGpu }) => entry.isPeer && !isOnGpu);
  return peers.length ? Math.min(...peers.map((result) => result[key])) : NaN;
}

function judge({ entry, wall }: Result, results: Result[], target: number): string {
  if (entry.isPeer) return '';
  if (!entry.rival) return verdict(bestPeer(results) / wall, entry.hasOneThread ? target / 2 : target);
  const rival = results.find((other) => other.entry.name === entry.rival);
  return rival ? `against the CPU, ${verdict(rival.wall / wall, 1)}` : '';
}

/** The columns of speed. `target` is how many times as fast as the best peer Relume has to be. */
export function speedOf(result: Result, results: Result[], target: number): Line {
  return {
    contender: result.entry.name,
    ms: figure(result.wall),
    'CPU ms': figure(result.cpu),
    'vs best peer': times(bestPeer(results) / result.wall),
    target: judge(result, results, target),
  };
}

/** The columns that compare a picture with the first contender's. A wrong one of Relume's fails the run. */
export function pictureOf(
  { entry, picture, note = '' }: Result,
  [reference]: Result[],
  allowed = USUALLY_ALLOWED,
): Line {
  if (!picture || !reference.picture || picture === reference.picture) return { difference: '', tile: '', '': note };
  const { mean, tile } = difference(reference.picture, picture);
  const isWrong = Math.max(mean - allowed.mean, tile - allowed.tile) > (entry.slack ?? 0);
  if (isWrong && !entry.isPeer) process.exitCode = 1;
  return { difference: mean.toFixed(2), tile: tile.toFixed(1), '': `${isWrong ? 'WRONG PICTURE ' : ''}${note}` };
}

export async function savePictures(row: string, results: Result[]): Promise<void> {
  if (options.png === undefined) return;
  mkdirSync(options.png, { recursive: true });
  for (const { entry, picture } of results) {
    if (picture) writeFileSync(join(options.png, `${row}.${entry.name}.png`), await encodeImage(picture, 'png'));
  }
}
