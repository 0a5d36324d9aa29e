// Runs the two animate programs, and knows what they should show.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FRAMES, HEIGHT, PATCH, WIDTH, writeScene } from '../programs/scene.js';
import { startSway } from './compositor.js';
import { decodeElsewhere, writeSamples } from './files.js';
import { Model } from './model.js';
import { assertPixels, paint, pixelAt } from './pixels.js';
import { BUILD, CORPUS, eventually, ROOT, start, temporaryFolder } from './system.js';

const ANIMATE = [process.execPath, join(ROOT, 'tests/programs/animate.js')];

export const INTERFACE = [...ANIMATE, 'interface'];
export const PROGRAMS = {
  JavaScript: [...ANIMATE, 'scene'],
  C: [join(BUILD, 'tests/animate')],
};

const REAL_FILES = [
  'png/tbrn2c08.png',
  'jpeg/hopper.jpg',
  'webp/transparent.webp',
  'atf/v0-f5-starling.atf',
  'atf/v1-f3-space.atf',
];

/** Real files where they are at hand, and the tests' own where not. */
export async function chooseFiles(t) {
  if (!existsSync(CORPUS)) return writeSamples(temporaryFolder(t));
  const describe = async (path) => ({
    path,
    pixels: await decodeElsewhere(readFileSync(path.replace(/atf$/, 'expected.png'))),
  });
  return Promise.all(REAL_FILES.map((name) => describe(join(CORPUS, name))));
}

export function modelLastFrame([{ pixels }, ...others]) {
  const inPatch = (x, y) => Math.min(x, y) >= 4 && Math.max(x, y) < 4 + PATCH.width;
  const patched = paint(pixels.width, pixels.height, (x, y) =>
    pixelAt(inPatch(x, y) ? PATCH : pixels, inPatch(x, y) ? 0 : x, inPatch(x, y) ? 0 : y),
  );
  const model = new Model(WIDTH, HEIGHT);
  writeScene(model, [{ pixels: patched }, ...others], FRAMES);
  return model;
}

/** Gives a function that plays the animation once, and checks that the screen ends up as the last frame read back. */
export async function makeStage(t, files, { headless = false, scale = 1 } = {}) {
  const [width, height] = [WIDTH * scale, HEIGHT * scale];
  const sway = headless ? undefined : await startSway(t, width, height);
  const env = { WAYLAND_DISPLAY: 'headless', ...sway?.env, SCALE: `${scale}` };
  const out = join(temporaryFolder(t), 'frames');
  return async (command, backend) => {
    rmSync(out, { force: true });
    if (sway) await eventually(async () => assert.deepEqual(await sway.titles(), []));
    const program = start(t, [...command, backend, out, ...files.map(({ path }) => path)], { env });
    await program.printed(/shown/);
    const frames = readFileSync(out);
    const last = { data: frames.subarray(-width * height * 4), width, height };
    if (sway) await eventually(async () => assertPixels(await sway.screenshot(), last, 0, 'the screen'));
    if (program.output.includes('lost')) await program.printed(/created/);
    const told = program.output;
    program.child.stdin.end();
    const { status, output } = await program.ended;
    assert.equal(status, 0, output);
    return { frames, last, output, told };
  };
}
