// Loads files and animates them in a window. It appends every fourth frame's RGBA bytes to OUT, prints what happens to
// its context, and keeps the last frame on screen until its input ends.
//
//     [SCALE=0.5] node animate.js scene|interface cpu|vulkan OUT FILE...
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import * as GL from 'relume';
import { FRAMES, HEIGHT, PATCH, PATCHED_FROM, WIDTH } from './scene.js';

const [scene, backend, out, ...files] = process.argv.slice(2);
const scale = Number(process.env.SCALE ?? 1);
const { writeScene } = await import(`./${scene}.js`);
const display = await GL.RenderHost.Connect(undefined, { backend });
display.connect('context-lost', ({ reason }) => console.log(`lost: ${reason}`));
display.connect('context-created', (context) => console.log(`created: ${context.backend}`));
const surface = await display.createSurface({ width: WIDTH * scale, height: HEIGHT * scale });
const blender = await surface.createBlender();
const { textures } = blender;
const ids = await Promise.all(
  files.map((file) => (file.endsWith('.atf') ? textures.fromAtfData(readFileSync(file)) : textures.fromBitmap(file))),
);

for (let frame = 1; frame <= FRAMES; frame++) {
  if (frame === PATCHED_FROM) await textures.update(ids[0], PATCH, { x: 4, y: 4 });
  const builder = new GL.SceneBuilder().pushTransform(scale, 0, 0, scale, 0, 0);
  writeScene(builder, ids, frame);
  await Promise.all([once(surface, 'frame'), blender.update(builder.build())]);
  if (frame % 4 === FRAMES % 4) appendFileSync(out, (await blender.readPixels()).data);
}
console.log(`shown: ${display.backend}`);
await once(process.stdin.resume(), 'end');
await display.close();
