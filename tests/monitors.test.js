// Monitors that come, change and go, and windows that stay sharp on them.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import * as GL from 'relume';
import { startSmallCompositor, startSway, startWeston } from './support/compositor.js';
import { assertPixels, BLUE, crop, pixelAt, solid } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';
import { eventually } from './support/system.js';

/** Thin lines and small text, which any resampling would change. */
const DETAIL = (() => {
  const context = GL.createCanvas(100, 60).getContext('2d');
  context.lineWidth = 0.5;
  context.arc(30, 30, 25, 0, 5);
  context.stroke();
  context.fillText('Sharp', 60, 30);
  return context.canvas.toPicture();
})();

async function openOn(t, { socket }, backend, window) {
  const stage = await open(t, backend, { width: 101, height: 61, socket, window: { decorated: false, ...window } });
  await stage.show((b) => b.addColor('white').addPicture(DETAIL));
  return stage;
}

/** The screen must be the frame, pixel for pixel, and that must be the scene drawn at this scale. */
async function assertSharp(screenshot, { surface, blender }, [width, height, scale]) {
  await eventually(() => assert.deepEqual([surface.width, surface.height, surface.scale], [width, height, scale]));
  const frame = await blender.readPixels();
  assert.deepEqual(
    [frame.width, frame.height],
    [width, height].map((side) => Math.round(side * scale)),
  );
  const exact = await (await (await blender.capture()).sanitize()).toPixels({ scale });
  const [across, down] = [Math.floor(100 * scale), Math.floor(60 * scale)];
  assertPixels(crop(frame, 0, 0, across, down), crop(exact, 0, 0, across, down), 2);
  await eventually(async () => assertPixels(await screenshot(), frame, 0, `the screen at scale ${scale}`));
}

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('a window follows whole and fractional scales, and a turn, on sway', async (t) => {
      const sway = await startSway(t, 480, 360);
      const stage = await openOn(t, sway, backend);
      for (const [command, size] of [
        ['scale 2', [240, 180, 2]],
        ['scale 1.5', [320, 240, 1.5]],
        ['scale 1.25', [384, 288, 1.25]],
        ['scale 3 transform 90', [120, 160, 3]],
        ['scale 1 transform normal', [480, 360, 1]],
      ]) {
        await sway.command(`output * ${command}`);
        await assertSharp(sway.screenshot, stage, size);
      }
    });

    test('it starts with no monitor, and appears on one that comes', async (t) => {
      const sway = await startSway(t, 480, 360, undefined, { WLR_HEADLESS_OUTPUTS: '0' });
      const stage = await openOn(t, sway, backend);
      assert.deepEqual([stage.display.monitors, stage.surface.monitor], [[], undefined]);
      await sway.command('output * scale 2 transform 90; create_output');
      await assertSharp(sway.screenshot, stage, [180, 240, 2]);
      assert.deepEqual([stage.display.monitors.length, stage.surface.monitor], [1, 'HEADLESS-1']);
    });

    test('when its monitor is removed, it takes the scale of the one that it is moved to', async (t) => {
      const outer = await startSway(t, 480, 360);
      const inner = await outer.nest(2);
      await eventually(async () => assert.equal((await outer.titles()).length, 2));
      await inner.command('output WL-2 scale 2; focus output WL-2');
      const stage = await openOn(t, inner, backend);
      await assertSharp(() => inner.screenshot('-o', 'WL-2'), stage, [120, 180, 2]);
      await outer.command('[title="WL-2"] kill');
      await eventually(() =>
        assert.deepEqual(
          stage.display.monitors.map(({ name }) => name),
          ['WL-1'],
        ),
      );
      await inner.command('[title="Relume"] focus');
      await assertSharp(outer.screenshot, stage, [480, 360, 1]);
      assert.equal(stage.surface.monitor, 'WL-1');
    });

    test('it outlives the last monitor, and is sharp on the next', async (t) => {
      const small = await startSmallCompositor(t);
      const stage = await openOn(t, small, backend);
      await eventually(() => assert.ok(stage.surface.monitor));
      await small.command('monitor 0', 'scale 3');
      await eventually(() => assert.deepEqual([stage.display.monitors, stage.surface.monitor], [[], undefined]));
      await small.command('monitor 1');
      await assertSharp(() => small.screenshot(), stage, [101, 61, 3]);
    });

    test('it goes fullscreen on the monitor that it names, as soon as that is there', async (t) => {
      const sway = await startSway(t, 200, 100);
      const { display, surface, show } = await openOn(t, sway, backend, { fullscreen: 'HEADLESS-2' });
      await show((b) => b.addColor('blue'));
      const fills = (name, width, height) =>
        eventually(async () => {
          assert.deepEqual([surface.monitor, surface.fullscreen], [name, true]);
          assertPixels(await sway.screenshot('-o', name), solid(width, height, BLUE));
        });
      await fills('HEADLESS-1', 200, 100);
      await sway.command('create_output; output HEADLESS-2 resolution 300x160 scale 2');
      await fills('HEADLESS-2', 300, 160);
      await eventually(() => assert.equal(surface.scale, 2));
      await surface.configure({ fullscreen: display.monitors[0] });
      await fills('HEADLESS-1', 200, 100);
      await eventually(() => assert.equal(surface.scale, 1));
    });

    test('it has the scale of weston from its first frame', async (t) => {
      const weston = await startWeston(t, 160, 120, '--scale=2');
      const stage = await open(t, backend, { socket: weston.socket, window: { fullscreen: true } });
      assert.equal(stage.surface.scale, 2);
      await stage.show((b) => b.addColor('white').addPicture(DETAIL));
      await assertSharp(weston.screenshot, stage, [160, 120, 2]);
    });

    test('it takes the fractional scale that a compositor prefers, and covers its size with that', async (t) => {
      const small = await startSmallCompositor(t);
      const stage = await openOn(t, small, backend);
      for (const scale of [1.5, 1.75, 0.75, 2.2]) {
        await small.command(`fraction ${Math.round(scale * 120)}`);
        await assertSharp(() => small.screenshot(), stage, [101, 61, scale]);
        assert.deepEqual((await small.screenshot()).points, [101, 61]);
      }
    });

    test('optional protocols and new versions are missed gracefully', async (t) => {
      const bare = ['-wp_viewporter', '-wp_fractional_scale_manager_v1', '-wl_seat'];
      for (const [options, scale] of [
        [bare, 2],
        [[...bare, 'wl_compositor=1', 'xdg_wm_base=1'], 1],
        [['wl_output=1', 'wl_seat=1'], 1],
      ]) {
        const small = await startSmallCompositor(t, ...options);
        const stage = await openOn(t, small, backend, { inhibitIdle: true });
        await small.command('scale 2');
        await assertSharp(() => small.screenshot(), stage, [101, 61, scale]);
        assert.deepEqual((await small.screenshot()).points, [101, 61], `${options}`);
      }
    });
  });
}

test('monitors are listed with their properties, and each change is told', async (t) => {
  const sway = await startSway(t, 480, 360);
  const { display } = await open(t, 'cpu', { socket: sway.socket });
  const first = {
    name: 'HEADLESS-1',
    description: 'Headless output 1',
    x: 0,
    y: 0,
    width: 480,
    height: 360,
    pixelWidth: 480,
    pixelHeight: 360,
    widthMm: 0,
    heightMm: 0,
    rotation: 0,
    flipped: false,
    scale: 1,
    refreshRate: 60,
  };
  assert.deepEqual(display.monitors, [first]);
  let told;
  display.connect('monitors-changed', (monitors) => (told = monitors));
  await sway.command(
    'create_output; output HEADLESS-2 mode --custom 600x300@75Hz scale 1.5 transform 270 position 480 10; output HEADLESS-1 position 0 0',
  );
  const second = {
    ...first,
    name: 'HEADLESS-2',
    description: 'Headless output 2',
    x: 480,
    y: 10,
    width: 200,
    height: 400,
    pixelWidth: 300,
    pixelHeight: 600,
    rotation: 90,
    scale: 1.5,
    refreshRate: 75,
  };
  await eventually(() => assert.deepEqual(told, [first, second]));
  assert.equal(display.monitors, told);
  await Promise.all([once(display, 'disconnected'), sway.kill()]);
  assert.deepEqual(told, []);
  await Promise.all([once(display, 'reconnected'), sway.restart()]);
  assert.deepEqual(told, [first]);
});

test('a capture and a sprite keep their size in points at any scale', async (t) => {
  const { surface, textures, blender, show } = await open(t, 'cpu', { width: 4, height: 2 });
  await surface.inject('resize', { scale: 2 });
  const id = await textures.fromBitmapData(solid(2, 2, BLUE), { scale: 2 });
  await show((b) => b.addTexture(id, 1, 1));
  const [frame, capture] = [await blender.readPixels(), await blender.capture()];
  assert.deepEqual([frame.width, frame.height, capture.width, capture.height], [8, 4, 4, 2]);
  assert.deepEqual(
    [1, 2, 3, 4].map((x) => pixelAt(frame, x, 2)[3]),
    [0, 255, 255, 0],
  );
});
