// Windows on real compositors, checked by the compositors' own screenshots.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import * as GL from 'relume';
import { startSway, startWeston } from './support/compositor.js';
import { assertPixels, BLACK, BLUE, crop, noise, paint, pixelAt, RED, solid } from './support/pixels.js';
import { BACKENDS, open, record } from './support/renderers.js';
import { assertRuns, eventually, run, script, seededRandom, temporaryFolder } from './support/system.js';

const SIZE = { width: 320, height: 200 };
const PICTURE = noise(seededRandom(1), SIZE.width, SIZE.height, true);

function shows(compositor, expected) {
  return eventually(async () => assertPixels(await compositor.screenshot(), expected, 0, 'the screen'));
}

for (const backend of BACKENDS) {
  describe(backend, () => {
    /** A window that is on screen with the picture, over blue. */
    async function openShown(t, options) {
      const sway = await startSway(t, SIZE.width, SIZE.height);
      const window = await open(t, backend, { ...SIZE, socket: sway.socket, ...options });
      const id = await window.textures.fromBitmapData(PICTURE);
      await window.show((b) => b.addColor('blue').addTexture(id, 0, 0));
      await shows(sway, PICTURE);
      return { sway, id, ...window };
    }

    test('a window shows its scene under its title, until it is closed', async (t) => {
      const title = 'Départs — 出発 "$(1)" %s';
      const { sway, display, surface, blender } = await openShown(t, { title });
      assert.equal(display.backend, backend);
      assertPixels(await blender.readPixels(), PICTURE);
      assert.deepEqual(await sway.titles(), [title]);
      await surface.close();
      await eventually(async () => assert.deepEqual(await sway.titles(), []));
    });

    test('a window has the size that it asks for on weston, and is see-through where nothing is drawn', async (t) => {
      const weston = await startWeston(t, 400, 300);
      const { display, surface, textures, show } = await open(t, backend, {
        ...SIZE,
        socket: weston.socket,
        window: { decorated: false },
      });
      const id = await textures.fromBitmapData(PICTURE);
      await show((b) => b.addTexture(id, 0, 0).addColor('red'));
      await display.loseContext();
      await show((b) => b.addTexture(id, 0, 0, 320, 100, { x: 0, y: 0, width: 320, height: 100 }));
      await eventually(async () => {
        const screen = await weston.screenshot();
        const first = screen.data.findIndex((value, i) => i % 4 < 3 && value) >> 2;
        const expected = paint(320, 200, (x, y) => (y < 100 ? pixelAt(PICTURE, x, y) : BLACK));
        assertPixels(crop(screen, first % 400, Math.floor(first / 400), 320, 200), expected);
      });
      assert.deepEqual([surface.width, surface.height, surface.scale], [320, 200, 1]);
    });

    test('a resize is signalled, and the scene is drawn at the new size with no help', async (t) => {
      const { sway, surface } = await openShown(t);
      const resized = once(surface, 'resize');
      await sway.command('output * resolution 401x233');
      assert.deepEqual(await resized, [{ width: 401, height: 233, scale: 1 }]);
      assert.deepEqual([surface.width, surface.height], [401, 233]);
      await shows(
        sway,
        paint(401, 233, (x, y) => (x < 320 && y < 200 ? pixelAt(PICTURE, x, y) : BLUE)),
      );
    });

    test('a storm of resizes and losses ends on the last size, with no descriptor leaked', async (t) => {
      const { sway, display, surface, id, show } = await openShown(t);
      const descriptors = () => readdirSync('/proc/self/fd').length;
      const before = descriptors();
      const slot = surface.connect('frame', () => show((b) => b.addTexture(id, 0, 0)));
      for (let i = 20; i >= 0; i--) {
        await Promise.all([
          sway.command(`output * resolution ${320 + i * 7}x${200 + i * 3}`),
          i % 3 || display.loseContext(),
        ]);
      }
      await shows(sway, PICTURE);
      surface.disconnect(slot);
      await eventually(() => assert.equal(descriptors(), before));
    });

    test('the screen never shows anything but the picture while the context is lost', async (t) => {
      const { sway, display } = await openShown(t);
      let done = false;
      const losing = (async () => {
        while (!done) await display.loseContext();
      })();
      try {
        for (let i = 0; i < 15; i++) assertPixels(await sway.screenshot(), PICTURE);
      } finally {
        done = true;
        await losing;
      }
    });

    test('updating a texture repaints the window', async (t) => {
      const { sway, textures, id } = await openShown(t);
      await textures.update(id, solid(320, 200, RED));
      await shows(sway, solid(320, 200, RED));
    });

    test('an animation that updates a texture before each scene spends one refresh on the two', async (t) => {
      const animate = async ({ RenderHost, SceneBuilder }, options) => {
        const display = await RenderHost.Connect(undefined, options);
        const surface = await display.createSurface({ width: 64, height: 64 });
        const blender = await surface.createBlender();
        const id = await blender.textures.fromColor(1, 1, 'red');
        for (let frame = 0; frame < 40; frame++) {
          await blender.textures.update(id, { data: Uint8Array.of(frame, 0, 0, 255), width: 1, height: 1 });
          blender.update(new SceneBuilder().addTexture(id, frame, 0).build());
          await new Promise((resolve) => surface.once('frame', resolve));
        }
        await display.close();
      };
      const { env } = await startSway(t, 64, 64);
      const { output } = await run(t, script(animate, { backend }), { env: { ...env, WAYLAND_DEBUG: 'client' } });
      const buffers = output.match(/\.attach\(/g).length;
      assert.ok(buffers >= 40 && buffers < 60, `${buffers} buffers for 40 scenes`);
    });

    test('a flood of scenes is thinned out, and the last one is shown', async (t) => {
      const { sway, show } = await openShown(t);
      const results = await Promise.all(
        Array.from({ length: 256 }, (_, i) => show((b) => b.addColor(`rgb(${i} 0 0)`))),
      );
      assert.ok(results.some(({ dropped }) => dropped));
      assert.equal(results.at(-1).dropped, false);
      await shows(sway, solid(320, 200, RED));
    });

    test('asking to close a window only tells the application', async (t) => {
      const { sway, surface } = await openShown(t);
      await Promise.all([once(surface, 'close-requested'), sway.command('kill')]);
      assertPixels(await sway.screenshot(), PICTURE);
    });

    test('a hidden window drops its scenes, holds up no other, and catches up when it is shown', async (t) => {
      const { sway, display, surface, blender, show } = await openShown(t);
      await sway.command('workspace 2');
      await eventually(async () => assert.ok((await show((b) => b.addColor('red'))).dropped));
      assertPixels(await blender.readPixels(), solid(320, 200, RED));
      const frames = record(surface, 'frame');

      const other = await (await display.createSurface(SIZE)).createBlender();
      for (let i = 0; i < 5; i++) {
        assert.deepEqual(await other.update(new GL.SceneBuilder().addColor('blue').build()), { dropped: false });
      }
      await shows(sway, solid(320, 200, BLUE));
      assert.deepEqual(frames, []);
      await Promise.all([once(surface, 'frame'), sway.command('workspace 1')]);
      await shows(sway, solid(320, 200, RED));
    });
  });
}

test('a socket that is not a compositor is refused', async (t) => {
  const socket = join(temporaryFolder(t), 'socket');
  const server = createServer((client) => client.destroy()).listen(socket);
  t.after(() => server.close());
  await once(server, 'listening');
  await assert.rejects(GL.RenderHost.Connect(socket), { code: 'ERR_NO_DISPLAY', message: /hung up/ });
});

test("libdecor's GTK plugin is not loaded, the Cairo one is, and the environment is left as it was", async (t) => {
  const weston = await startWeston(t, 200, 200);
  const [plugins, runtime] = [temporaryFolder(t), temporaryFolder(t)];
  const source = join(plugins, 'plugin.c');
  writeFileSync(source, '#include <stdio.h>\n__attribute__((constructor)) static void load(void) { puts("GTK"); }');
  execFileSync('cc', ['-shared', '-fPIC', source, '-o', join(plugins, 'libdecor-gtk.so')]);
  const libraries = execFileSync('pkg-config', ['--variable=libdir', 'libdecor-0'], { encoding: 'utf8' }).trim();
  const body = async (GL, socket) => {
    const before = JSON.stringify(Object.entries(process.env).sort());
    const display = await GL.RenderHost.Connect(socket, { backend: 'cpu' });
    await display.createSurface({ width: 100, height: 100 });
    const maps = (await import('node:fs')).readFileSync('/proc/self/maps', 'utf8');
    console.log(maps.includes('libdecor-cairo'), JSON.stringify(Object.entries(process.env).sort()) === before);
    await display.close();
  };
  await assertRuns(t, body, /^true true\n$/, {
    values: [weston.socket],
    env: { LIBDECOR_PLUGIN_DIR: `${plugins}:${libraries}/libdecor/plugins-1`, XDG_RUNTIME_DIR: runtime },
  });
  assert.deepEqual(readdirSync(runtime), []);
});
