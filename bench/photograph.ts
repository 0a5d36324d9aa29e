// Loads a 24-megapixel JPEG file for a screen. Each case has a process of its own, so that the peak memory is its own.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import * as GL from 'relume';
import { inTemporaryFolder } from './folder.js';
import { residentMiB } from './memory.js';

const [WIDTH, HEIGHT] = [6000, 4000];
const maxSize = { width: 1620, height: 1080 };

const CASES: Record<string, (path: string, textures: GL.TextureManager) => Promise<unknown>> = {
  'Relume, with maxSize': async (path, textures) => textures.delete(await textures.fromBitmap(path, { maxSize })),
  'Relume, whole': async (path, textures) => textures.delete(await textures.fromBitmap(path)),
  '@napi-rs/canvas': async (path) => {
    const context = createCanvas(maxSize.width, maxSize.height).getContext('2d');
    context.imageSmoothingQuality = 'high';
    context.drawImage(await loadImage(readFileSync(path)), 0, 0, maxSize.width, maxSize.height);
    return context.getImageData(0, 0, 1, 1);
  },
};

async function measure(name: string, path: string): Promise<void> {
  const display = await GL.RenderHost.Connect('headless', { backend: 'cpu' });
  const textures = await display.createTextureManager();
  const before = residentMiB('VmHWM');
  const runs = [];
  for (let i = 0; i < 5; i++) {
    const start = performance.now();
    await CASES[name]?.(path, textures);
    runs.push({ time: performance.now() - start, growth: residentMiB('VmHWM') - before });
  }
  const best = Math.min(...runs.map(({ time }) => time));
  console.log(`${name}: ${best.toFixed(0)} ms; the first load raised the peak by ${runs[0]?.growth.toFixed(0)} MiB`);
  await display.close();
}

async function compare(): Promise<void> {
  const data = new Uint8Array(WIDTH * HEIGHT * 4).fill(255);
  for (let i = 0; i < WIDTH * HEIGHT; i++) {
    const grain = Math.random() * 16;
    data.fill((i % WIDTH) / 26 + grain, i * 4, i * 4 + 2)[i * 4 + 2] = i / WIDTH / 17 + grain;
  }
  const file = await GL.encodeImage({ data, width: WIDTH, height: HEIGHT }, 'jpeg');
  await inTemporaryFolder((folder) => {
    const path = join(folder, 'photograph.jpg');
    writeFileSync(path, file);
    console.log(`\nA ${WIDTH}x${HEIGHT} JPEG file of ${(file.length / 1e6).toFixed(1)} MB, for a screen`);
    for (const name of Object.keys(CASES)) {
      execFileSync(process.execPath, [fileURLToPath(import.meta.url), name, path], { stdio: 'inherit' });
    }
  });
}

const [name, path] = process.argv.slice(2);
await (name && path ? measure(name, path) : compare());
