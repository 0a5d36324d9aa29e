// A compositor that dies, comes late or stands still, and what a watchdog is told.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import * as GL from 'relume';
import { startSway } from './support/compositor.js';
import { withFaults } from './support/faults.js';
import { assertPixels, noise } from './support/pixels.js';
import { BACKENDS, build, open, record } from './support/renderers.js';
import { eventually, needs, seededRandom, temporaryFolder, VKFAULT } from './support/system.js';

const SIZE = { width: 160, height: 100 };
const PICTURE = noise(seededRandom(1), SIZE.width, SIZE.height, true);

async function openShown(t, backend) {
  const sway = await startSway(t, SIZE.width, SIZE.height);
  const window = await open(t, backend, { ...SIZE, title: 'Gate 7', socket: sway.socket });
  const id = await window.textures.fromBitmapData(PICTURE, { handleLostContext: false });
  const present = () => window.show((b) => b.addTexture(id, 0, 0));
  await present();
  return { sway, present, ...window };
}

const shows = (sway) => eventually(async () => assertPixels(await sway.screenshot(), PICTURE, 0, 'the screen'));

describe('a restart', { concurrency: true }, () => {
  for (const backend of BACKENDS) {
    for (const seconds of [0, 30]) {
      test(`after ${seconds} s brings back the window, its title and its animation: ${backend}`, async (t) => {
        const { sway, display, surface, blender, present } = await openShown(t, backend);
        const seen = record(display, 'disconnected', 'reconnected', 'context-lost');
        surface.connect('frame', present);
        await Promise.all([once(display, 'disconnected'), once(surface, 'frame').then(sway.kill)]);
        assert.deepEqual(await present(), { dropped: true });
        assertPixels(await blender.readPixels(), PICTURE);
        assert.deepEqual([display.stats().connected, display.stats().surfaces[0].hidden], [false, true]);

        await sleep(seconds * 1000);
        const next = await sway.restart();
        await shows(next);
        assert.deepEqual(await next.titles(), ['Gate 7']);
        for (let i = 0; i < 3; i++) await once(surface, 'frame');
        assert.deepEqual(
          [seen, display.stats().connected, display.backend],
          [['disconnected', 'reconnected'], true, backend],
        );
        await display.close();
      });
    }

    test(`brings back a still picture, and a window that was made meanwhile: ${backend}`, async (t) => {
      const { sway, display, surface } = await openShown(t, backend);
      await Promise.all([once(display, 'disconnected'), sway.kill()]);
      const late = await display.createSurface({ ...SIZE, title: 'Late' });
      await (await late.createBlender()).update(build((b) => b.addColor('red')));
      const next = await sway.restart();
      await eventually(async () => assert.deepEqual((await next.titles()).sort(), ['Gate 7', 'Late']));
      await late.close();
      await shows(next);
      await eventually(() => assert.deepEqual([surface.width, surface.height], [SIZE.width, SIZE.height]));
    });
  }

  test('may come together with a loss, again and again, and leaves nothing behind', needs(VKFAULT), (t) =>
    withFaults(t, async ({ assert, assertPixels, eventually, fault, held, pattern, sleep, stage, startSway, t }) => {
      let sway = await startSway(t, 64, 64);
      const { display, textures, surface, show } = await stage('vulkan', { socket: sway.socket });
      const id = await textures.fromBitmapData(pattern(1, 64));
      surface.connect('frame', () => show((b) => b.addTexture(id, 0, 0)));
      surface.requestNextFrame();
      const files = [];
      for (const name of ['lose', 'gone', 'lose', 'gone', 'lose']) {
        const end = fault(name);
        await sway.kill();
        sway = await sway.restart();
        await eventually(async () => assertPixels(await sway.screenshot(), pattern(1, 64)));
        end();
        await eventually(() => assert.equal(display.stats().surfaces[0].backend, 'vulkan'));
        files.push((await sleep(300).then(held)).files);
      }
      assert.ok(display.stats().losses >= 5 && files[4] <= files[0], `${files}`);
      await display.close();
    }),
  );
});

test('a restart while a device is being made leaves no connection behind', (t) =>
  withFaults(
    t,
    async ({ assert, eventually, fault, held, once, sleep, stage, startSway, t }) => {
      const sway = await startSway(t, 64, 64);
      const { display, show } = await stage('vulkan', { socket: sway.socket });
      await show((b) => b.addColor('red'));
      // The swapchain's files count, and it is made only once the compositor has accepted the window.
      await eventually(async () => assert.equal((await sway.screenshot()).data[0], 255));
      const before = held().files;
      const unstick = fault('stuck-create');
      await Promise.all([void display.loseContext(), once(display, 'context-created')]);
      await sway.kill();
      await Promise.all([
        once(display, 'reconnected'),
        sway
          .restart()
          .then(() => sleep(700))
          .then(unstick),
      ]);
      await eventually(() => assert.deepEqual([display.stats().surfaces[0].backend, held().files], ['vulkan', before]));
      await display.close();
    },
    { injects: false },
  ));

test('Connect waits for a compositor for as long as it is told to, and holds up no other display', async (t) => {
  const folder = temporaryFolder(t);
  const socket = join(folder, 'wayland-1');
  await assert.rejects(GL.RenderHost.Connect(socket, { wait: 100 }), { code: 'ERR_NO_DISPLAY' });
  const connecting = GL.RenderHost.Connect(socket, { wait: Infinity });
  const silent = createServer().listen(join(folder, 'silent'));
  t.after(() => silent.close());
  await once(silent, 'listening');
  const unanswered = assert.rejects(GL.RenderHost.Connect(join(folder, 'silent')), { code: 'ERR_CLOSED' });
  assert.deepEqual(await (await open(t)).show(() => {}), { dropped: false });
  await startSway(t, 64, 64, folder);
  assert.equal((await connecting).stats().connected, true);
  GL.RenderHost.Dispose();
  await unanswered;
});

for (const backend of BACKENDS) {
  test(`stats tell a window that reaches the screen from one that does not: ${backend}`, async (t) => {
    const { sway, display, surface, present } = await openShown(t, backend);
    const own = () => display.stats().surfaces[0];
    surface.connect('frame', present);
    await eventually(() => assert.ok(own().frames > 20 && own().msSincePresent < 200 && !own().hidden));
    assert.deepEqual([own().surface, own().backend], [surface, backend]);
    const { last, mean, worst } = own().frameMs;
    assert.ok(last > 0 && mean > 0 && worst >= Math.max(last, mean));

    for (const [stop, resume] of [
      [() => sway.command('workspace 2'), () => sway.command('workspace 1')],
      [() => process.kill(sway.pid, 'SIGSTOP'), () => process.kill(sway.pid, 'SIGCONT')],
    ]) {
      await stop();
      await eventually(() => assert.ok(own().hidden && own().msSincePresent > 700));
      await resume();
      await eventually(() => assert.ok(!own().hidden && own().msSincePresent < 200));
    }
    await display.close();
  });

  test(`stats count losses and memory: ${backend}`, async (t) => {
    const { display, surface, textures, show } = await open(t, backend, { memoryBudget: 2 ** 26 });
    const before = display.stats();
    assert.deepEqual(
      [before.backend, before.device, before.losses, before.recentLosses, before.lastRecoveryMs],
      [backend, display.device, 0, [], undefined],
    );
    const id = await textures.fromBitmapData(noise(seededRandom(1), 512, 512));
    await show((b) => b.addTexture(id, 0, 0));
    for (let i = 0; i < 9; i++) await display.loseContext();
    const { losses, recentLosses, lastRecoveryMs, memoryUsed, memoryBudget } = display.stats();
    assert.deepEqual(
      [losses, recentLosses.length, recentLosses[0].reason, memoryBudget],
      [9, 8, 'loseContext was called', 2 ** 26],
    );
    assert.ok(recentLosses[0].timeMs > recentLosses[1].timeMs && lastRecoveryMs > 0 && memoryUsed >= 2 ** 20);
    surface.close();
    assert.deepEqual(display.stats().surfaces, []);
    display.close();
    assert.throws(() => display.stats(), { code: 'ERR_CLOSED' });
  });
}
