// The examples, run as a user runs them.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as GL from 'relume';
import { startSway } from './support/compositor.js';
import { decodeElsewhere, writeSamples } from './support/files.js';
import { assertPixels, BLUE, crop, differences, pixelAt, RED, solid } from './support/pixels.js';
import { BUILD, eventually, ROOT, run, start, temporaryFolder } from './support/system.js';
import { plugMouse } from './support/virtual-pointer.js';

const DEMO = [process.execPath, join(BUILD, 'programs/examples/demo/main.js')];

function countColors({ data }) {
  return new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4)).size;
}

async function assertAnimatesUntilClosed(t, command, awaited) {
  const sway = await startSway(t, 640, 360);
  const program = start(t, command, { env: sway.env });
  await eventually(async () => {
    const [first, second] = [await sway.screenshot(), await sway.screenshot()];
    assert.ok(countColors(first) > 1000 && differences(first, second).some(Boolean));
  });
  await program.printed(awaited);
  await sway.command('kill');
  assert.equal((await program.ended).status, 0, program.output);
}

test('with no compositor the demo says so, and writes the frames around a loss', async (t) => {
  const cwd = temporaryFolder(t);
  const { status, output } = await run(t, DEMO, { cwd });
  assert.equal(status, 0, output);
  assert.match(output, /runs headless[^]*picture back in [\d.]+ ms[^]* 0 of 921600 pixels differ/);
  const [before, after] = await Promise.all(
    ['before', 'after'].map((when) => decodeElsewhere(readFileSync(join(cwd, `demo-${when}.png`)))),
  );
  assertPixels(after, before);
  assert.ok(countColors(before) > 1000);
});

test('the demo shows the files that it can, and names those that it cannot', async (t) => {
  const cwd = temporaryFolder(t);
  const files = (await writeSamples(cwd)).map(({ path }) => path);
  const some = await run(t, [...DEMO, ...files, 'absent.png'], { cwd });
  assert.equal(some.status, 0);
  assert.match(some.output, /absent\.png.*No such file[^]* 0 of \d+ pixels differ/);
  assert.equal((await run(t, [...DEMO, 'absent.png'], { cwd })).status, 1);
});

test('in a window the demo animates, loses its context and ends when it is closed', (t) =>
  assertAnimatesUntilClosed(t, DEMO, /picture back in/));

test('the slideshow animates its files and ends when it is closed', async (t) => {
  const files = (await writeSamples(temporaryFolder(t))).map(({ path }) => path);
  await assertAnimatesUntilClosed(t, [join(BUILD, 'slideshow'), ...files], /^$/);
});

test('the dashboard animates its charts and ends when it is closed', (t) =>
  assertAnimatesUntilClosed(t, [process.execPath, 'examples/dashboard.js'], /^$/));

test('the game is played with the keyboard and the mouse', async (t) => {
  const sway = await startSway(t, 640, 480);
  const game = start(t, [process.execPath, 'examples/breakout.js'], { env: sway.env });
  const PADDLE = [197, 246, 250, 255];
  const paddleCovers = (x) =>
    eventually(async () => assert.deepEqual(pixelAt(await sway.screenshot(), x, 446), PADDLE));
  await paddleCovers(320);
  const keyboard = sway.type('-P', 'Left', '-s', '50000');
  await paddleCovers(8);
  await keyboard.kill();
  const mouse = await plugMouse(t, sway, 640, 480);
  await eventually(async () => {
    mouse.move(400, 199);
    mouse.move(400, 200);
    assert.deepEqual(pixelAt(await sway.screenshot(), 438, 446), PADDLE);
  });
  const bricks = async () =>
    crop(await sway.screenshot(), 0, 60, 640, 108).data.filter((value) => value === 0xab).length;
  const before = await bricks();
  mouse.press('left');
  await eventually(async () => assert.ok((await bricks()) < before - 1000));
  sway.type('-k', 'Escape');
  assert.deepEqual(await game.ended, { status: 0, output: '' });
});

test('the signage player fades between its images on two monitors, with a clock, and names what is no image', async (t) => {
  const folder = join(temporaryFolder(t), 'Lobby [*]');
  mkdirSync(folder);
  for (const [name, color] of Object.entries({ 'a.png': RED, 'b é.png': BLUE }))
    writeFileSync(join(folder, name), await GL.encodeImage(solid(9, 5, color), 'png'));
  writeFileSync(join(folder, 'notes.txt'), 'not an image');
  const sway = await startSway(t, 320, 180, undefined, { WLR_HEADLESS_OUTPUTS: '2' });
  const player = start(t, [join(BUILD, 'signage'), folder, '2'], { env: sway.env });
  const seen = new Set();
  const clocks = new Set();
  const mouse = await plugMouse(t, sway, 640, 180);
  const moving = setInterval(() => mouse.move(100 + (Date.now() % 50), 20), 10);
  t.after(() => clearInterval(moving));
  await eventually(async () => {
    const screen = await sway.screenshot();
    const [left, right] = [10, 330].map((x) => pixelAt(screen, x, 10));
    const name = ([red, , blue]) => (red === 255 ? 'red' : blue === 255 ? 'blue' : red && blue ? 'fade' : 'black');
    seen.add(`${name(left)} ${name(right)}`);
    if (left[0] === 255) clocks.add(Buffer.from(crop(screen, 154, 116, 150, 48).data).toString('hex'));
    assert.ok(
      ['red blue', 'fade fade', 'blue red'].every((state) => seen.has(state)) && clocks.size > 1,
      `${[...seen]}`,
    );
  });
  clearInterval(moving);
  assert.deepEqual(
    (await sway.windows()).map((node) => node.fullscreen_mode),
    [1, 1],
  );
  await sway.command('kill');
  assert.equal((await player.ended).status, 0);
  assert.match(player.output, /^'notes.txt'[^\n]*\n$/);
});

test('the badge is drawn and saved with no compositor', async (t) => {
  const path = join(temporaryFolder(t), 'badge.png');
  assert.deepEqual(await run(t, [join(BUILD, 'badge'), path, 'Text']), { status: 0, output: '' });
  assert.ok(countColors(await decodeElsewhere(readFileSync(path))) > 500);
});

const README = readFileSync(join(ROOT, 'README.md'), 'utf8');

test("the README's JavaScript program animates and ends when it is closed", (t) => {
  const [, program] = /```js\n([^]*?)```/.exec(README);
  return assertAnimatesUntilClosed(t, [process.execPath, '--input-type=module', '--eval', program], /^$/);
});

test("the README's C program does too", async (t) => {
  const path = join(temporaryFolder(t), 'spin');
  writeFileSync(`${path}.c`, /```c\n([^]*?)```/.exec(README)[1]);
  const flags = ['-Wall', '-Werror', '-Iinclude', `-L${BUILD}`, `-Wl,-rpath,${BUILD}`, '-lrelume', '-lm'];
  assert.deepEqual(await run(t, ['cc', `${path}.c`, '-o', path, ...flags]), { status: 0, output: '' });
  await assertAnimatesUntilClosed(t, [path], /^$/);
});
