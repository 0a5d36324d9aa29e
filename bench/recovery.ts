// How soon the picture is back after a loss, and what keeping backups costs in memory and in time.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import * as GL from 'relume';
import { median } from './figures.js';
import { inTemporaryFolder } from './folder.js';
import { FILES, gallery, pathOf, optionsFor, showPhotographs, writePhotographs } from './photographs.js';
import { HEIGHT, openScreen, WIDTH, type Screen } from './screen.js';

const LOSSES = 7;
const FRAMES = 301;

/**
 * Both baselines keep every texture's pixels, and their frame needs them all on the new device. In the usual one the
 * application keeps them. The other is that strategy at its best: they wait inside the renderer, ready to upload.
 */
const CASES = [
  { name: 'The application keeps and uploads all', count: FILES, keeper: 'application' },
  { name: 'The renderer keeps and uploads all', count: FILES, keeper: 'renderer' },
  { name: `Relume, ${FILES} textures`, count: FILES, keeper: '' },
  { name: `Relume, ${10 * FILES} textures`, count: 10 * FILES, keeper: '' },
];

function measureMemory(folder: string, count: number, keeper: string): number {
  const program = fileURLToPath(new URL('backup-memory.js', import.meta.url));
  return Number(
    execFileSync(process.execPath, ['--expose-gc', program, folder, `${count}`, keeper], { encoding: 'utf8' }),
  );
}

async function timeLoss({ display }: Screen): Promise<number> {
  const frames = (): number => display.stats().surfaces[0].frames;
  const [before, start] = [frames(), performance.now()];
  await display.loseContext();
  while (frames() === before) await sleep(1);
  return performance.now() - start;
}

async function compareRecoveries(folder: string): Promise<void> {
  const memory = CASES.map(({ count, keeper }) => measureMemory(folder, count, keeper));
  const runs = [];
  for (const { count, keeper } of CASES) {
    const screen = await openScreen(optionsFor(keeper));
    runs.push({ ...screen, ids: await showPhotographs(screen, folder, count, keeper), times: [] as number[] });
  }
  const expected = Buffer.from((await runs[0].blender.readPixels()).data);
  for (let loss = 0; loss < LOSSES; loss++) {
    for (const run of runs) {
      // Each loss finds the device as full as its budget allows, and the machine idle.
      await Promise.all(run.ids.map((id) => run.blender.textures.prefetch(id)));
      await sleep(1500);
      run.times.push(await timeLoss(run));
      const isRight = expected.equals(Buffer.from((await run.blender.readPixels()).data));
      if (!isRight || run.display.stats().surfaces[0].backend !== 'vulkan')
        throw new Error('the picture did not come back on Vulkan');
    }
  }
  console.log(`${runs[0].display.device.padEnd(38)} first frame, ms   sooner than each   RAM for backups, MiB`);
  const times = runs.map((run) => median(run.times));
  for (const [index, { name }] of CASES.entries()) {
    const sooner = times.slice(0, 2).map((baseline) => `${(baseline / times[index]).toFixed(2)}x`.padStart(8));
    console.log(
      name.padEnd(38),
      times[index].toFixed(1).padStart(15),
      ' ',
      ...sooner,
      memory[index].toFixed(1).padStart(21),
    );
  }
  GL.RenderHost.Dispose();
}

/** Frames with and without backups take turns. Gives how much longer the median of the first takes, as a percentage. */
async function timeBackups(folder: string, backend: GL.Backend, streams: boolean): Promise<string> {
  const pixels = { data: new Uint8Array(WIDTH * HEIGHT * 4).fill(255), width: WIDTH, height: HEIGHT };
  const screen = await openScreen({ backend });
  // Side by side, so that the two sets lie alike in memory.
  const sets: number[][] = [[], []];
  for (let i = 0; i < (streams ? 1 : FILES); i++) {
    for (const [set, ids] of sets.entries())
      ids.push(await screen.blender.textures.fromBitmap(pathOf(folder, i), { handleLostContext: set === 0 }));
  }
  const runs = sets.map((ids) => ({
    id: ids[0],
    scene: streams ? new GL.SceneBuilder().addTexture(ids[0], 0, 0).build() : gallery(ids),
    times: [] as number[],
  }));
  await sleep(1500);
  for (let frame = 0; frame < 2 * FRAMES; frame++) {
    const { id, scene, times } = runs[(frame + (frame >> 1)) % 2];
    pixels.data[0] = frame;
    const start = performance.now();
    await Promise.all([streams && screen.blender.textures.update(id, pixels), screen.blender.update(scene)]);
    times.push(performance.now() - start);
  }
  await screen.display.close();
  const [kept, unkept] = runs.map(({ times }) => median(times));
  return `${kept.toFixed(2)} ms against ${unkept.toFixed(2)} (${(100 * (kept / unkept - 1)).toFixed(1)}%)`;
}

await inTemporaryFolder(async (folder) => {
  const smallest = await writePhotographs(folder);
  console.log(
    `\nA loss with PNG textures of 512x512 and at least ${smallest >> 10} KiB, 20 of them on screen; medians of ${LOSSES}`,
  );
  await compareRecoveries(folder);
  console.log('\nA frame with backups, against one with none');
  for (const backend of ['vulkan', 'cpu'] as const) {
    console.log(`${backend}, steady: ${await timeBackups(folder, backend, false)}`);
    console.log(`${backend}, a new ${WIDTH}x${HEIGHT} texture each frame: ${await timeBackups(folder, backend, true)}`);
  }
});
