// The relume command's window, in a real compositor.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import * as GL from 'relume';
import { startSway } from './support/compositor.js';
import { assertPixels, BLUE, crop, GREEN, noise, paint, pixelAt, RED, solid } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';
import { BUILD, CORPUS, eventually, needs, run, seededRandom, start, temporaryFolder } from './support/system.js';
import { plugMouse } from './support/virtual-pointer.js';

const VIEW = [join(BUILD, 'relume'), 'view'];
const [WIDTH, HEIGHT] = [320, 200];
const BACKGROUND = [32, 32, 32, 255];
const GRAIN = noise(seededRandom(1), 41, 31, true);

/** Writes the files, which are pixels or bytes, and views them in that order. */
async function view(t, files, ...options) {
  const cwd = temporaryFolder(t);
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(cwd, name), content.width ? await GL.encodeImage(content, 'png') : content);
  const sway = await startSway(t, WIDTH, HEIGHT);
  const program = start(t, [...VIEW, ...options, ...Object.keys(files)], { cwd, env: sway.env });
  return {
    sway,
    program,
    press: (...keys) => sway.type(...keys.flatMap((key) => ['-k', key]), '-s', '100').ended,
    titled: (title) => eventually(async () => assert.deepEqual(await sway.titles(), [title])),
    shows: (check) => eventually(async () => check(await sway.screenshot())),
  };
}

/** The grey of the checkerboard at a place on the screen. */
const square = (x, y) => (((x >> 3) + (y >> 3)) % 2 ? 102 : 153);

/** The screen, with these pixels in its middle. */
function centred(pixels) {
  const [left, top] = [(WIDTH - pixels.width) >> 1, (HEIGHT - pixels.height) >> 1];
  const covers = (x, y) => x >= 0 && y >= 0 && x < pixels.width && y < pixels.height;
  return paint(WIDTH, HEIGHT, (x, y) => (covers(x - left, y - top) ? pixelAt(pixels, x - left, y - top) : BACKGROUND));
}

for (const backend of BACKENDS) {
  test(`${backend}: view fits each file, passes over a bad one, and follows the keys`, async (t) => {
    const { snap } = await open(t, 'cpu', { width: 64, height: 40 });
    const picture = await snap((b) => b.pushClipRect(0, 0, 32, 40).addColor('lime'));
    const files = { 'é\x1b.png': GRAIN, 'bad.png': 'no image', 'wide.png': solid(1280, 400, RED) };
    const { sway, program, press, titled, shows } = await view(
      t,
      { ...files, scene: picture.serialize() },
      '--backend',
      backend,
    );
    await titled('é\\x1b.png (1/4) - 100%');
    await shows((screen) => assertPixels(screen, centred(GRAIN)));
    await press('Right');
    await titled('wide.png (3/4) - 25%');
    await shows((screen) => assertPixels(screen, centred(solid(320, 100, RED))));
    await press('space');
    const grey = (x, y) => [...Array(3).fill(square(x, y)), 255];
    await shows((screen) => assertPixels(screen, centred(paint(64, 40, (x, y) => (x < 32 ? GREEN : grey(x, y))))));
    await press('Right', 'Left', 'Left', 'Left');
    await shows((screen) => assertPixels(screen, centred(GRAIN)));
    await press('End');
    await titled('scene (4/4) - 100%');
    for (const mode of [1, 0]) {
      await press('f');
      await eventually(async () => assert.equal((await sway.windows())[0].fullscreen_mode, mode));
    }
    await press(backend === 'cpu' ? 'q' : 'Escape');
    const { status, output } = await program.ended;
    assert.match(output, /^relume: bad.png: [^\n]+\n$/);
    assert.equal(status, 1);
  });
}

for (const backend of BACKENDS) {
  test(`${backend}: view shows every valid file in the corpus as JavaScript loads it`, needs(CORPUS), async (t) => {
    const [SIDE, SAMPLE] = [1280, 96];
    const paths = ['atf', 'jpeg', 'png', 'webp'].flatMap((kind) =>
      readdirSync(join(CORPUS, kind))
        .filter((name) => !/^x|\.(expected|source)\./.test(name))
        .map((name) => join(CORPUS, kind, name)),
    );
    const { textures } = await open(t);
    const sway = await startSway(t, SIDE, SIDE);
    const mouse = await plugMouse(t, sway, SIDE, SIDE);
    const program = start(t, [...VIEW, '--backend', backend, ...paths], { env: sway.env, timeout: 300_000 });
    for (const [index, path] of paths.entries()) {
      const id = await textures.fromBitmap(path);
      const pixels = await textures.readPixels(id);
      await textures.delete(id);
      const [width, height] = [Math.min(pixels.width, SAMPLE), Math.min(pixels.height, SAMPLE)];
      const [left, top] = [(SIDE - width) >> 1, (SIDE - height) >> 1];
      const [dx, dy] = [left - ((SIDE - pixels.width) >> 1), top - ((SIDE - pixels.height) >> 1)];
      const expected = paint(width, height, (x, y) => {
        const [red, green, blue, alpha] = pixelAt(pixels, x + dx, y + dy);
        const over = (value) => (value * alpha + square(left + x, top + y) * (255 - alpha)) / 255;
        return [over(red), over(green), over(blue), 255];
      });
      await eventually(async () => {
        assert.deepEqual(await sway.titles(), [`${basename(path)} (${index + 1}/${paths.length}) - 100%`]);
        assertPixels(await sway.screenshot('-g', `${left},${top} ${width}x${height}`), expected, 3, path);
      });
      mouse.move(5, 5);
      mouse.press('left');
      mouse.release('left');
    }
    await sway.command('kill');
    assert.deepEqual(await program.ended, { status: 0, output: '' });
    t.diagnostic(`${paths.length} files`);
  });
}

test('view zooms with keys and the wheel, pans with a drag, and moves with a click', async (t) => {
  const halves = paint(1280, 800, (x) => (x < 640 ? RED : BLUE));
  const { sway, program, press, titled, shows } = await view(t, { 'a.png': halves, 'b.png': GRAIN });
  const hasAt = (x, color) => shows((screen) => assert.deepEqual(pixelAt(screen, x, 5), color));
  await titled('a.png (1/2) - 25%');
  await press('1', 'minus', 'minus');
  await titled('a.png (1/2) - 50%');
  await press('0');
  await titled('a.png (1/2) - 25%');
  const mouse = await plugMouse(t, sway, WIDTH, HEIGHT);
  await eventually(async () => {
    mouse.move(100, 100);
    mouse.turn(-2);
    await sleep(200);
    assert.doesNotMatch((await sway.titles())[0], /25%/);
  });
  await hasAt(210, RED);
  await press('1');
  await hasAt(210, BLUE);
  mouse.press('left');
  mouse.move(200, 100);
  mouse.release('left');
  await hasAt(259, RED);
  await hasAt(260, BLUE);
  await titled('a.png (1/2) - 100%');
  mouse.press('left');
  mouse.release('left');
  await titled('b.png (2/2) - 100%');
  await sway.command('kill');
  assert.deepEqual(await program.ended, { status: 0, output: '' });
});

test('view enlarges when asked to', async (t) => {
  const { shows } = await view(t, { 'a.png': solid(4, 5, RED) }, '--enlarge');
  await shows((screen) => assertPixels(screen, centred(solid(160, 200, RED))));
});

test("on a scaled monitor an image keeps one pixel for each of the monitor's", async (t) => {
  const { sway, titled, shows } = await view(t, { 'a.png': GRAIN });
  await titled('a.png - 100%');
  await sway.command('output', '*', 'scale', '2');
  await shows((screen) => assertPixels(crop(screen, 139, 84, 41, 31), GRAIN));
});

test('view holds only a few of many files, and is idle when still', async (t) => {
  const large = await GL.encodeImage(solid(2048, 2048, RED), 'png');
  const files = Object.fromEntries(Array.from({ length: 24 }, (_, i) => [`${i}.png`, large]));
  const { program, press, titled } = await view(t, files, '--backend', 'cpu');
  const place = `/proc/${program.child.pid}`;
  const field = (path, name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readFileSync(path, 'utf8'))[1]);
  for (let i = 0; i < 20; i += 2) {
    await titled(`${i}.png (${i + 1}/24) - 10%`);
    await press('Right', 'Right');
  }
  const peak = field(`${place}/status`, 'VmHWM') / 1024;
  t.diagnostic(`at most ${peak.toFixed(0)} MiB, for files of 21 MiB each`);
  assert.ok(peak < 200);
  const wakings = () =>
    readdirSync(`${place}/task`).reduce(
      (sum, id) => sum + field(`${place}/task/${id}/status`, 'voluntary_ctxt_switches'),
      0,
    );
  await eventually(async () => {
    const before = wakings();
    await sleep(1000);
    assert.equal(wakings(), before);
  });
});

test('view fails with no compositor, and opens no window for bad files alone', async (t) => {
  const cwd = temporaryFolder(t);
  const lost = await run(t, [...VIEW, 'a.png'], { cwd, env: { XDG_RUNTIME_DIR: cwd } });
  assert.match(lost.output, /^relume: .*wayland-0/);
  const { status, output } = await (await view(t, { 'a.png': '', 'b.png': 'text' })).program.ended;
  assert.match(output, /^relume: a.png: .*empty\nrelume: b.png: .*\n$/);
  assert.deepEqual([lost.status, status], [1, 1]);
});
