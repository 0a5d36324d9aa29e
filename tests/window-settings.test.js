// Titles, sizes, states, cursors and title bars, and that they outlive the compositor.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import * as GL from 'relume';
import { startSmallCompositor, startSway, startWeston } from './support/compositor.js';
import { assertPixels, BLACK, BLUE, crop, differences, GREEN, pixelAt, RED, solid } from './support/pixels.js';
import { BACKENDS, build, open, recordValues } from './support/renderers.js';
import { eventually, script, start } from './support/system.js';
import { plugMouse } from './support/virtual-pointer.js';

const SCREEN = { width: 400, height: 300 };

async function openOn(t, { socket }, backend, window) {
  const stage = await open(t, backend, { width: 160, height: 100, socket, window });
  await stage.show((b) => b.addColor('blue'));
  return stage;
}

/** The rectangle around the pixels of a colour. */
function findColor({ data, width }, color) {
  const found = [];
  for (let i = 0; i < data.length; i += 4)
    if (color.every((value, channel) => data[i + channel] === value)) found.push(i / 4);
  const [x, y] = [found[0] % width, Math.floor(found[0] / width)];
  return { x, y, width: (found.at(-1) % width) + 1 - x, height: Math.floor(found.at(-1) / width) + 1 - y };
}

function showsBlue(compositor, width, height, ...options) {
  return eventually(async () => {
    const area = findColor(await compositor.screenshot(...options), BLUE);
    assert.deepEqual([area.width, area.height], [width, height]);
    return area;
  });
}

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('a floating window takes its size within its limits, and returns to it from fullscreen', async (t) => {
      const sway = await startSway(t, SCREEN.width, SCREEN.height);
      await sway.command('for_window [app_id="org.example.Tool"] floating enable');
      const { surface } = await openOn(t, sway, backend, { appId: 'org.example.Tool' });
      await showsBlue(sway, 160, 100);
      await surface.configure({ width: 220, height: 130 });
      assert.deepEqual([surface.width, surface.height], [220, 130]);
      await showsBlue(sway, 220, 130);
      await surface.configure({ limits: { maxWidth: 200, minHeight: 150 } });
      await showsBlue(sway, 200, 150);
      await sway.command('resize set 180 190');
      await showsBlue(sway, 180, 190);

      const [[state]] = await Promise.all([once(surface, 'state-changed'), surface.configure({ fullscreen: true })]);
      assert.deepEqual(state, { maximized: false, fullscreen: true, monitor: 'HEADLESS-1' });
      await showsBlue(sway, 400, 300);
      await surface.configure({ fullscreen: false });
      await showsBlue(sway, 180, 190);
      assert.equal(surface.fullscreen, false);
    });

    test('a floating window follows the application and the user in turn', async (t) => {
      const sway = await startSway(t, SCREEN.width, SCREEN.height);
      await sway.command('for_window [title=".*"] floating enable');
      const { surface } = await openOn(t, sway, backend, { title: 'Tool' });
      const has = async (width, height) => {
        await showsBlue(sway, width, height);
        await eventually(async () => {
          const [{ rect }] = await sway.windows();
          assert.deepEqual([rect.width, rect.height, surface.width], [width, height, width]);
        });
      };
      await has(160, 100);
      for (const side of [120, 180]) {
        await sway.command('resize set 200 150');
        await has(200, 150);
        await surface.configure({ width: side, height: side });
        await has(side, side);
      }
      await sway.command('floating disable');
      await has(400, 300);
      await sway.command('floating enable, resize set 300 200');
      await has(300, 200);
    });

    for (const decorated of [true, false]) {
      test(`weston accepts each size of a window that is larger than its screen, ${decorated ? 'with' : 'without'} a bar`, async (t) => {
        const weston = await startWeston(t, 320, 240);
        const room = decorated ? 216 : 240;
        const { display, surface, show } = await openOn(t, weston, backend, {
          width: 500,
          height: 400,
          decorated,
          maximized: true,
        });
        const { seen } = recordValues(display, { disconnected: [] });
        await showsBlue(weston, 320, room);
        await surface.configure({ fullscreen: true });
        await eventually(() => assert.ok(surface.fullscreen));
        await show((b) => b.addColor('red'));
        await eventually(async () => assertPixels(await weston.screenshot(), solid(320, 240, RED)));
        await show((b) => b.addColor('blue'));
        await surface.configure({ fullscreen: false });
        await eventually(() => assert.deepEqual([surface.fullscreen, surface.height], [false, room]));
        await surface.configure({ maximized: false });
        await eventually(() => assert.equal(surface.width, 500));
        await surface.configure({ fullscreen: true });
        await eventually(() => assert.equal(surface.width, 320));
        await showsBlue(weston, 320, 240);
        assert.deepEqual(seen, []);
      });
    }

    test('an opaque window shows black where a transparent one shows what is under it', async (t) => {
      const sway = await startSway(t, SCREEN.width, SCREEN.height);
      await sway.command('for_window [title="Over"] floating enable');
      await openOn(t, sway, backend);
      const { surface, show } = await openOn(t, sway, backend, { title: 'Over' });
      await show((b) => b.addColor('#f008'));
      for (const opaque of [false, true, false]) {
        await surface.configure({ opaque });
        await eventually(async () =>
          assert.deepEqual(pixelAt(await sway.screenshot(), 200, 150), [136, 0, opaque ? 0 : 119, 255]),
        );
      }
    });

    test('on weston it gets a title bar that follows its title, size and state', async (t) => {
      const weston = await startWeston(t, 640, 480);
      const { surface, display } = await openOn(t, weston, backend, { width: 300, title: 'First' });
      const bar = async (width, height) => {
        const { x, y } = await showsBlue(weston, width, height);
        return crop(await weston.screenshot(), x, y - 20, width, 20);
      };
      await surface.configure({ maximized: true });
      await eventually(() => assert.ok(surface.maximized && surface.width === 640));
      assert.ok(surface.height > 400 && surface.height < 470, `${surface.height} leaves no room for a bar`);
      const first = await bar(640, surface.height);
      assert.ok(
        differences(first, solid(640, 20, BLACK)).some((level) => level > 100),
        'the bar has no text',
      );
      await surface.configure({ title: 'Another title' });
      await eventually(async () => assert.ok(differences(await bar(640, surface.height), first).some(Boolean)));
      await display.loseContext();
      await surface.configure({ fullscreen: true });
      await showsBlue(weston, 640, 480);
      await surface.configure({ fullscreen: false, maximized: false });
      await showsBlue(weston, 300, 100);
      await surface.configure({
        width: 250,
        height: 60,
        limits: { minWidth: 250, maxWidth: 250, minHeight: 60, maxHeight: 60 },
      });
      await showsBlue(weston, 250, 60);
      await surface.minimize();
      await eventually(async () => assertPixels(await weston.screenshot(), solid(640, 480, BLACK)));
      assert.equal(display.stats().connected, true);
    });

    for (const byUser of [false, true]) {
      test(`all that was set returns after a restart, with fullscreen from the ${byUser ? 'user' : 'application'}`, async (t) => {
        const first = await startSway(t, SCREEN.width, SCREEN.height);
        const { display, surface } = await openOn(t, first, backend, {
          title: 'Old',
          cursor: { pixels: solid(4, 4, RED), x: 1, y: 3 },
        });
        await surface.configure({ title: 'Gate "7" %s', appId: 'org.example.Sign', inhibitIdle: true });
        await (byUser ? first.command('fullscreen enable') : surface.configure({ fullscreen: true }));
        await eventually(() => assert.ok(surface.fullscreen));
        const describeWindows = async (sway) =>
          (await sway.windows()).map((node) => [node.name, node.app_id, node.inhibit_idle, node.fullscreen_mode]);
        const expected = [['Gate "7" %s', 'org.example.Sign', true, 1]];
        await eventually(async () => assert.deepEqual(await describeWindows(first), expected));

        await Promise.all([first.kill(), display.loseContext()]);
        const next = await first.restart();
        await eventually(async () => assert.deepEqual(await describeWindows(next), expected));
        await showsBlue(next, 400, 300);
        const mouse = await plugMouse(t, next, 400, 300);
        await eventually(async () => {
          mouse.move(100, 50);
          assert.deepEqual(findColor(await next.screenshot('-c'), RED), { x: 99, y: 47, width: 4, height: 4 });
        });
        await surface.configure({ inhibitIdle: false });
        await eventually(async () => assert.equal((await next.windows())[0].inhibit_idle, false));
      });
    }
  });
}

test('an opaque swapchain does not cover the surface that inhibits idling', async (t) => {
  const sway = await startSway(t, SCREEN.width, SCREEN.height);
  const body = async (GL) => {
    const display = await GL.RenderHost.Connect(undefined, { backend: 'vulkan' });
    const surface = await display.createSurface({ width: 160, height: 100, opaque: true });
    await (await surface.createBlender()).update(new GL.SceneBuilder().addColor('blue').build());
    process.stdin.on('data', (line) => surface.configure({ inhibitIdle: line.includes('on') }));
    console.log('ready');
  };
  const program = start(t, script(body), { env: { ...sway.env, WAYLAND_DEBUG: 'client' } });
  await program.printed(/ready/);
  await showsBlue(sway, 400, 300);
  for (const [line, request] of [
    ['on', /place_below[^]*commit/],
    ['off', /place_above[^]*commit/],
  ]) {
    program.child.stdin.write(line);
    await program.printed(request);
    await showsBlue(sway, 400, 300);
  }
});

test("the cursor is the theme's, the window's own or hidden", async (t) => {
  const sway = await startSway(t, 100, 100);
  const { surface } = await openOn(t, sway, 'cpu', { cursor: 'none' });
  const mouse = await plugMouse(t, sway, 100, 100);
  const seen = [];
  const look = async (cursor, check) => {
    await surface.configure({ cursor });
    seen.push(
      await eventually(async () => {
        mouse.move(50, 50);
        const screen = await sway.screenshot('-c');
        check(screen);
        return screen;
      }),
    );
  };
  const isNew = (screen) => assert.ok(seen.every((other) => differences(screen, other).some(Boolean)));
  await look('none', (screen) => assertPixels(screen, solid(100, 100, BLUE)));
  for (const name of ['default', 'text', 'pointer']) await look(name, isNew);
  await look({ pixels: solid(12, 8, GREEN), x: 4, y: 2, scale: 2 }, (screen) =>
    assert.deepEqual(findColor(screen, GREEN), { x: 48, y: 49, width: 6, height: 4 }),
  );
  await look('none', (screen) => assertPixels(screen, solid(100, 100, BLUE)));
});

test("the theme's cursor follows the scale", async (t) => {
  const small = await startSmallCompositor(t);
  await openOn(t, small, 'cpu', { decorated: false });
  const lastCursor = () => small.heard('buffer').at(-1).split(' ').slice(1, 4).map(Number);
  await small.command('enter 1 1');
  await eventually(() => assert.deepEqual(lastCursor(), [24, 24, 1]));
  await small.command('scale 2');
  await eventually(() => assert.deepEqual(lastCursor(), [48, 48, 2]));
});

test('sway is asked for its title bar, unless the window wants none', async (t) => {
  const sway = await startSway(t, SCREEN.width, SCREEN.height);
  await sway.command('default_border normal; for_window [title=".*"] floating enable');
  await openOn(t, sway, 'cpu', { title: 'With' });
  await openOn(t, sway, 'cpu', { title: 'Without', decorated: false });
  await eventually(async () =>
    assert.deepEqual(
      (await sway.windows()).map(({ border }) => border),
      ['normal', 'csd'],
    ),
  );
});

test('libdecor draws the bar that a compositor declines to, unless that is too old for it', async (t) => {
  for (const [option, bar] of [
    ['zxdg_decoration_manager_v1=1', 24],
    ['wl_seat=2', 0],
    ['wl_output=1', 0],
    ['wl_compositor=3', 0],
  ]) {
    const small = await startSmallCompositor(t, option);
    await openOn(t, small, 'cpu');
    await eventually(() =>
      assert.equal(small.heard('set_window_geometry').at(-1), `set_window_geometry 160 ${100 + bar}`, option),
    );
  }
});

test('a window with a bar may be limited to less than its buttons need', async (t) => {
  for (const limits of [
    { maxWidth: 100, maxHeight: 40 },
    { minWidth: 100, maxWidth: 100, minHeight: 40, maxHeight: 40 },
  ]) {
    const small = await startSmallCompositor(t);
    await openOn(t, small, 'cpu', { limits });
    await small.command('configure 0 0 4', 'configure 150 150 4');
    await eventually(() => assert.equal(small.heard('ack_configure').length, 3));
    await eventually(() => assert.equal(small.heard('set_window_geometry').at(-1), 'set_window_geometry 100 64'));
  }
});

test('a flood of settings, even to a compositor that reads nothing, leaves the last', async (t) => {
  const sway = await startSway(t, 100, 100);
  const { display, surface } = await openOn(t, sway, 'cpu');
  const { seen } = recordValues(display, { disconnected: [] });
  const title = (i) => `${i}`.padEnd(2000, '.');
  await Promise.all(Array.from({ length: 2000 }, (_, i) => surface.configure({ title: title(i) })));
  process.kill(sway.pid, 'SIGSTOP');
  for (let i = 0; i < 1000; i++) await surface.configure({ title: title(i), cursor: { pixels: solid(4, 4, RED) } });
  process.kill(sway.pid, 'SIGCONT');
  await eventually(async () => assert.equal((await sway.windows())[0].name, title(999)));
  assert.deepEqual(seen, []);
});

test('after a restart a window fills the monitor that the user chose', async (t) => {
  const first = await startSway(t, 100, 100, undefined, { WLR_HEADLESS_OUTPUTS: '2' });
  const { display, surface } = await openOn(t, first, 'cpu', { title: 'Sign', fullscreen: 'HEADLESS-1' });
  const isOn = (...state) => eventually(() => assert.deepEqual([surface.monitor, surface.fullscreen], state));
  await isOn('HEADLESS-1', true);
  await first.command('[title=Sign] fullscreen disable, move container to output HEADLESS-2');
  await isOn('HEADLESS-2', false);
  await first.command('[title=Sign] fullscreen enable');
  await isOn('HEADLESS-2', true);
  const [{ rect }] = await first.windows();
  await first.kill();
  const [next] = await Promise.all([first.restart(), once(display, 'reconnected')]);
  await eventually(async () => assert.deepEqual((await next.windows())[0].rect, rect));
  await isOn('HEADLESS-2', true);
});

test('a headless window gets what it asks for', async (t) => {
  const { surface, blender, show } = await open(t, 'cpu', { window: { maximized: true, limits: { minWidth: 9 } } });
  const state = () => [surface.width, surface.height, surface.maximized, surface.fullscreen, surface.monitor];
  assert.deepEqual(state(), [1920, 1080, true, false, 'headless']);
  await surface.configure({ maximized: false, title: 'Renamed' });
  assert.deepEqual(state(), [9, 4, false, false, 'headless']);
  await show((b) => b.addColor('red'));
  await Promise.all([surface.minimize(), surface.configure({ width: 12, height: 3 })]);
  assertPixels(await blender.readPixels(), solid(12, 3, RED));
  assert.ok((await GL.RenderHost.TraceResources()).resources.some(({ label }) => label === 'Renamed'));
});

test('a bad setting is refused by name, and none of its call takes effect', async (t) => {
  const { display, surface } = await open(t);
  const pixels = solid(4, 4, RED);
  for (const [settings, message, code = 'ERR_INVALID_ARGUMENT'] of [
    [{ height: undefined }, /height/],
    [{ width: 0 }, /surface/],
    [{ title: 'é'.repeat(1025) }, /title/, 'ERR_LIMIT'],
    [{ appId: 'a\0b' }, /appId/],
    [{ appId: 'a'.repeat(256) }, /application id/, 'ERR_LIMIT'],
    [{ limits: { minWidth: 9, maxWidth: 8 } }, /from 9 to 8/],
    [{ limits: { maxHeight: 1e9 } }, /height/, 'ERR_LIMIT'],
    [{ maximized: 1 }, /maximized/],
    [{ fullscreen: 2 }, /monitor/],
    [{ fullscreen: null }, /monitor/],
    [{ cursor: 'hand' }, /'pointer'.*not 'hand'/],
    [{ cursor: pixels }, /pixels/],
    [{ cursor: { pixels, x: 4 } }, /hot spot/],
    [{ cursor: { pixels, scale: 3 } }, /divide/],
    [{ cursor: { pixels: solid(257, 1, RED) } }, /256/, 'ERR_LIMIT'],
  ]) {
    await assert.rejects(surface.configure({ width: 9, height: 9, ...settings }), { code, message });
    await assert.rejects(display.createSurface({ width: 9, height: 9, ...settings }), { code, message });
  }
  await (
    await display.createSurface({ width: 1, height: 1 }).then((other) => other.createBlender())
  ).update(build(() => {}));
  assert.deepEqual([surface.width, display.stats().surfaces.length], [4, 2]);
});
