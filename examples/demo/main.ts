// Animates a galaxy, or the given image files, and loses the rendering context every few seconds.
//
//     node build/programs/examples/demo/main.js [--backend auto|vulkan|cpu] [FILE...]
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import * as GL from 'relume';
import { loadGalaxy } from './galaxy.js';
import { loadGallery } from './gallery.js';

const SECONDS_BETWEEN_LOSSES = 3;

async function connect(options: GL.ConnectOptions): Promise<{ display: GL.Display; headless: boolean }> {
  try {
    return { display: await GL.RenderHost.Connect(undefined, options), headless: false };
  } catch (error) {
    if ((error as GL.RelumeError).code !== 'ERR_NO_DISPLAY') throw error;
    console.log('There is no Wayland compositor, so the demo runs headless.');
    return { display: await GL.RenderHost.Connect('headless', options), headless: true };
  }
}

async function loseContext(display: GL.Display): Promise<void> {
  const start = performance.now();
  await display.loseContext();
  console.log(
    `Lost the context; ${display.backend} had the picture back in ${(performance.now() - start).toFixed(1)} ms.`,
  );
}

async function compareAcrossLoss(display: GL.Display, blender: GL.Blender): Promise<void> {
  const before = await blender.readPixels();
  await loseContext(display);
  const after = await blender.readPixels();
  await writeFile('demo-before.png', await GL.encodeImage(before, 'png'));
  await writeFile('demo-after.png', await GL.encodeImage(after, 'png'));
  const [a, b] = [before, after].map(({ data }) => new Uint32Array(data.buffer));
  const differing = a.filter((pixel, i) => pixel !== b[i]).length;
  console.log(`Wrote demo-before.png and demo-after.png: ${differing} of ${a.length} pixels differ.`);
  if (differing) process.exitCode = 1;
}

async function main(): Promise<void> {
  const { values, positionals: files } = parseArgs({
    options: { backend: { type: 'string' } },
    allowPositionals: true,
  });
  const { display, headless } = await connect({ backend: values.backend as GL.Backend | undefined });
  console.log(`Back end: ${display.backend}, on ${display.device}.`);
  const surface = await display.createSurface({ width: 1280, height: 720, title: 'Relume' });
  const blender = await surface.createBlender();
  const paint = await (files.length ? loadGallery(blender.textures, files) : loadGalaxy(blender.textures));
  if (!paint) throw new Error('None of the files could be shown.');

  const draw = (seconds: number): Promise<unknown> => {
    const builder = new GL.SceneBuilder();
    paint(builder, surface.width, surface.height, seconds);
    return blender.update(builder.build());
  };

  if (headless) {
    for (let frame = 0; frame < 60; frame++) await draw(frame / 60);
    await compareAcrossLoss(display, blender);
    return;
  }
  console.log('Close the window to stop.');
  await new Promise<void>((resolve, reject) => {
    setInterval(() => {
      loseContext(display).catch(reject);
    }, SECONDS_BETWEEN_LOSSES * 1000).unref();
    surface.connect('frame', (timeMs) => {
      draw(timeMs / 1000).catch(reject);
    });
    surface.connect('close-requested', resolve);
    surface.requestNextFrame();
  });
}

try {
  await main();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  GL.RenderHost.Dispose();
}
