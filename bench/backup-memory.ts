// Prints the MiB of RAM that backups take, in a process of its own: backup-memory.js FOLDER COUNT KEEPER
import { readdirSync, readlinkSync, statfsSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as GL from 'relume';
import { gallery, loadPhotographs, optionsFor, showPhotographs } from './photographs.js';
import { isSoftware, openScreen } from './screen.js';

const TMPFS = 0x01021994;

function spilledToMemory(): number {
  const paths = readdirSync('/proc/self/fd').map((fd) => `/proc/self/fd/${fd}`);
  const spills = paths.filter(
    (path) => statSync(path, { throwIfNoEntry: false }) && readlinkSync(path).includes('/relume-'),
  );
  return spills.reduce((sum, path) => sum + (statfsSync(path).type === TMPFS ? statSync(path).blocks * 512 : 0), 0);
}

const [folder, count, keeper] = process.argv.slice(2);
const screen = await openScreen(optionsFor(keeper));

/** The memory of a software device is resident too. */
async function look(): Promise<number> {
  await sleep(2500);
  globalThis.gc?.();
  await sleep(500);
  const onDevice = isSoftware(screen.display.device) ? (await GL.RenderHost.TraceResources()).deviceBytes : 0;
  return process.memoryUsage.rss() + spilledToMemory() - onDevice;
}

// The driver compiles its shaders in the first frame, and the staging buffer becomes resident as it is used.
const warmUp = await loadPhotographs(screen, folder, 20, { handleLostContext: false });
await screen.blender.update(gallery(warmUp));
const before = await look();
await showPhotographs(screen, folder, Number(count), keeper);
console.log(((await look()) - before) / 2 ** 20);
await screen.display.close();
