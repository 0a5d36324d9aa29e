// Replaces a full-screen texture on every frame, as a video player does, and watches the memory.
import * as GL from 'relume';
import { HEIGHT, WIDTH } from './screen.js';

const FRAMES = 300;

const display = await GL.RenderHost.Connect('headless');
const blender = await (await display.createSurface({ width: WIDTH, height: HEIGHT })).createBlender();
const pixels = { data: new Uint8Array(WIDTH * HEIGHT * 4).fill(255), width: WIDTH, height: HEIGHT };
const id = await blender.textures.fromBitmapData(pixels);
const scene = new GL.SceneBuilder().addTexture(id, 0, 0).build();
await blender.update(scene);

const before = process.memoryUsage.rss();
const start = performance.now();
for (let frame = 0; frame < FRAMES; frame++) {
  pixels.data[0] = frame;
  await Promise.all([blender.textures.update(id, pixels), blender.update(scene)]);
}
const time = (performance.now() - start) / FRAMES;
const growth = (process.memoryUsage.rss() - before) / 2 ** 20;
console.log(`\nA new ${WIDTH}x${HEIGHT} texture on each of ${FRAMES} frames, on ${display.device}`);
console.log(`${time.toFixed(2)} ms a frame; resident memory grew by ${growth.toFixed(0)} MiB`);
await display.close();
