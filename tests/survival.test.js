// Long and compound faults of the GPU.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withFaults } from './support/faults.js';
import { LONG, needs, VKFAULT } from './support/system.js';

/** Strokes from A into B and back, with a brush that is then deleted. The CPU gives what must come out. */
async function paintBackAndForth({ assert, build, GL, held, noise, same, seededRandom, stage }, strokes) {
  const paint = async (backend) => {
    const { display, textures, show, draw } = await stage(backend, { width: 300, height: 300 });
    const [a, b] = [await textures.fromColor(300, 300, 'white'), await textures.fromColor(300, 300, 'navy')];
    const brush = await textures.fromBitmapData(noise(seededRandom(1), 16, 16));
    const random = seededRandom(2);
    const before = held().residentMiB;
    for (let i = 0; i < strokes; i++) {
      const [target, source] = i % 2 ? [a, b] : [b, a];
      const [x, y] = [random() * 280, random() * 280];
      const part = { x: y, y: x, width: 20, height: 20 };
      textures.draw(
        target,
        build((scene) => scene.addTexture(source, x, y, 20, 20, part).addTexture(brush, x, y)),
      );
      if (i % (strokes / 4) === 0) await show((scene) => scene.addTexture(target, 0, 0));
    }
    await textures.delete(brush);
    await display.loseContext();
    assert.ok(
      (await GL.RenderHost.TraceResources()).backupBytesInMemory < 2 ** 21 && held().residentMiB - before < 128,
    );
    const frame = await draw((scene) => scene.addTexture(a, 0, 0).addTexture(b, 150, 0));
    await display.close();
    return frame;
  };
  assert.ok(same(await paint('vulkan'), await paint('cpu')));
}

/** Whatever cannot be read back from a lost device must be reported lost, and never be garbage. */
async function readWithoutBackups({ assert, pattern, same, stage }) {
  const { textures, draw } = await stage('vulkan', { width: 512, height: 512, memoryBudget: 4 * 2 ** 20 });
  const lost = new Set();
  textures.connect('texture-lost', (id) => lost.add(id));
  const ids = [];
  for (let i = 0; i < 3; i++) {
    ids.push(await textures.fromBitmapData(pattern(i, 512), { handleLostContext: false }));
    const frame = await draw((b) => b.addTexture(ids[i], 0, 0));
    assert.ok(same(frame, pattern(i, 512)) || (lost.has(ids[i]) && !frame.data.some(Boolean)));
  }
  for (const [i, id] of ids.entries()) {
    const pixels = await textures
      .readPixels(id)
      .catch(({ code }) => assert.deepEqual([code, lost.has(id)], ['ERR_TEXTURE_LOST', true]));
    assert.ok(!pixels || same(pixels, pattern(i, 512)));
  }
}

describe('with faults injected from outside', { ...needs(VKFAULT), concurrency: 2 }, () => {
  test('calls keep their order while the GPU is away for 5 s, and it takes over when it is back', async (t) => {
    const report = await withFaults(
      t,
      async ({ assert, build, eventually, fault, held, pattern, record, same, stage }) => {
        const { display, textures, draw } = await stage('vulkan', { width: 64, height: 64 });
        const backends = [];
        display.connect('context-created', ({ backend }) => backends.push(backend));
        const losses = record(textures, 'texture-lost');
        const canvas = await textures.fromColor(64, 64, 'white');
        const comeBack = fault('gone');
        const before = held().residentMiB;
        let unkept;
        for (let i = 0, end = performance.now() + 5000; performance.now() < end; i++) {
          const brush = await textures.fromColor(64, 64, 'red');
          const calls = [
            textures.update(brush, pattern(i, 64)),
            textures.draw(
              canvas,
              build((b) => b.addTexture(brush, 0, 0)),
            ),
            textures.delete(brush),
          ];
          assert.ok(same(await draw((b) => b.addTexture(canvas, 0, 0)), pattern(i, 64)));
          await Promise.all(calls);
          unkept ??= await textures.fromBitmapData(pattern(0, 64), { handleLostContext: false });
        }
        assert.ok(held().residentMiB - before < 128);
        comeBack();
        await eventually(() => assert.deepEqual(backends, ['cpu', 'vulkan']));
        assert.ok(same(await draw((b) => b.addTexture(unkept, 0, 0)), pattern(0, 64)));
        assert.deepEqual(losses, []);
      },
    );
    assert.ok(report.devices_refused >= 5 && report.devices_refused < 12, `${report.devices_refused} tries`);
  });

  for (const flags of [[], ['--waits-succeed']]) {
    const waits = flags.length ? ', when waits succeed on the lost device' : '';
    test(`10,000 strokes survive losses${waits}`, async (t) => {
      const report = await withFaults(t, paintBackAndForth, {
        flags: [...flags, '--lose-every', '10'],
        values: [10_000],
      });
      assert.ok(report.devices_lost > 0);
    });

    test(`a loss at any call of an eviction or a read-back gives no garbage${waits}`, async (t) => {
      let at = 0;
      while (
        (await withFaults(t, readWithoutBackups, { flags: [...flags, '--lose-at', `${(at += LONG ? 1 : 5)}`] }))
          .devices_lost
      );
      assert.ok(at > 60);
    });

    test(`a second loss may come at any call of a recovery${waits}`, async (t) => {
      const body = async ({ assert, pattern, same, stage }) => {
        const { textures, draw } = await stage('vulkan', { width: 1200, height: 1200 });
        const id = await textures.fromBitmapData(pattern(1, 1200));
        for (let i = 0; i < 2; i++) assert.ok(same(await draw((b) => b.addTexture(id, 0, 0)), pattern(1, 1200)));
      };
      for (let every = 1; every <= 8; every++) {
        assert.ok((await withFaults(t, body, { flags: [...flags, '--lose-every', `${every}`] })).devices_lost > 1);
      }
    });
  }

  test('1,000 losses leave memory, files and threads flat', async (t) => {
    const body = async ({ assert, fault, held, pattern, same, sleep, stage }) => {
      const { display, textures, draw } = await stage('vulkan', { width: 32, height: 32 });
      const looks = [];
      for (let i = 1; i <= 1000; i++) {
        const id = await textures.fromBitmapData(pattern(i, 32));
        await draw((b) => b.addTexture(id, 0, 0));
        fault('lose');
        assert.ok(same(await draw((b) => b.addTexture(id, 0, 0)), pattern(i, 32)));
        await textures.delete(id);
        if (i % 500 === 0) looks.push(await sleep(300).then(held));
      }
      console.log('#', JSON.stringify(looks));
      assert.deepEqual([display.stats().losses, display.backend], [1000, 'vulkan']);
      assert.deepEqual([looks[1].files, looks[1].threads], [looks[0].files, looks[0].threads]);
      assert.ok(looks[1].residentMiB - looks[0].residentMiB < 24);
    };
    const report = await withFaults(t, body, { env: { VK_INSTANCE_LAYERS: '' } });
    assert.equal(report.devices_destroyed, report.devices_created);
  });

  test('a hung device is replaced, a watchdog sees the wait, and the device is freed once it is reset', async (t) => {
    const report = await withFaults(
      t,
      async ({ assert, eventually, fault, pattern, same, sleep, stage, startSway, t }) => {
        const { socket } = await startSway(t, 64, 64);
        const { display, textures, draw } = await stage('vulkan', { width: 64, height: 64, socket });
        const id = await textures.fromBitmapData(pattern(1, 64));
        await draw((b) => b.addTexture(id, 0, 0));
        fault('hang');
        const drawing = draw((b) => b.addTexture(id, 0, 0));
        await eventually(() =>
          assert.ok(display.stats().busyMs > 1000 && display.stats().surfaces[0].msSincePresent > 900),
        );
        assert.ok(same(await drawing, pattern(1, 64)));
        assert.match(display.stats().recentLosses[0].reason, /VK_TIMEOUT/);
        fault('gone');
        await sleep(1500);
      },
    );
    assert.deepEqual([report.devices_hung, report.devices_destroyed], [1, report.devices_created]);
  });

  test('a close returns although its device hangs', (t) =>
    withFaults(t, async ({ assert, fault, stage }) => {
      const { display, show } = await stage('vulkan');
      fault('hang');
      assert.deepEqual(await Promise.all([show(() => {}), display.close()]), [{ dropped: false }, undefined]);
    }));

  test('1,000 resizes with losses among them end at the last size', async (t) => {
    const body = async ({ assertPixels, eventually, once, RED, solid, stage, startSway, t }) => {
      const sway = await startSway(t, 100, 100);
      const { surface, show } = await stage('vulkan', { socket: sway.socket });
      await show((b) => b.addColor('red'));
      for (let i = 1; i <= 1000; i++) {
        const side = 101 + (i % 40);
        await Promise.all([once(surface, 'resize'), sway.command(`output * resolution ${side}x${side + 2}`)]);
      }
      await eventually(async () => assertPixels(await sway.screenshot(), solid(101, 103, RED)));
    };
    const report = await withFaults(t, body, { flags: ['--lose-every', '97'], env: { VK_INSTANCE_LAYERS: '' } });
    assert.ok(report.devices_lost > 30 && report.devices_destroyed === report.devices_created, JSON.stringify(report));
  });
});

describe('with a driver that misbehaves', { concurrency: 2 }, () => {
  const options = { injects: false };

  test('the picture comes back on a device with no compressed formats and a smaller size limit', (t) =>
    withFaults(
      t,
      async ({ assert, assertPixels, BLUE, fault, flatBlocks, makeAtf, pattern, RED, stage }) => {
        const { display, textures, draw } = await stage('vulkan', { width: 200, height: 100 });
        const blocks = await textures.fromAtfData(
          makeAtf({ width: 8, height: 4, faces: [[flatBlocks(8, 4, (x) => (x ? RED : BLUE))]] }),
        );
        const wide = await textures.fromBitmapData(pattern(1, 2000, 50));
        const scenes = [
          (b) => b.addTexture(blocks, 0, 0, 200, 100),
          (b) => b.addColor('white').addTexture(wide, -1500.5, 9),
        ];
        const before = [await draw(scenes[0]), await draw(scenes[1])];
        fault('weak');
        fault('refuse-create');
        await display.loseContext();
        for (const [i, backend] of ['vulkan', 'cpu'].entries()) {
          assertPixels(await draw(scenes[i]), before[i], 2);
          assert.equal(display.stats().surfaces[0].backend, backend);
        }
      },
      options,
    ));

  test('after a suspend the cache is rebuilt, and a texture with no backup is reported lost', (t) =>
    withFaults(
      t,
      async ({ assert, fault, once, pattern, same, stage }) => {
        const { display, blender, textures, draw } = await stage('vulkan', { width: 300, height: 300 });
        const id = await textures.fromBitmapData(pattern(1, 300));
        await draw((b) => b.addTexture(id, 0, 0));
        for (const notice of [
          () => once(display, 'context-created'),
          () => draw((b) => b.addTexture(id, 0, 0)),
          (unkept) => assert.rejects(textures.readPixels(unkept)),
        ]) {
          const unkept = await textures.fromBitmapData(pattern(2, 300), { handleLostContext: false });
          await draw((b) => b.addTexture(id, 0, 0));
          fault('suspend');
          const [[lost]] = await Promise.all([once(textures, 'texture-lost'), notice(unkept)]);
          assert.equal(lost, unkept);
          assert.ok(same(await blender.readPixels(), pattern(1, 300)));
          assert.match(display.stats().recentLosses[0].reason, /resumed from suspend/);
        }
      },
      options,
    ));

  test('a call that finds the device lost waits for the function that restores its texture', (t) =>
    withFaults(
      t,
      async ({ assert, build, fault, pattern, same, stage }) => {
        const { display, blender, textures, show } = await stage('vulkan', { width: 300, height: 300 });
        const target = await textures.fromColor(300, 300, 'red');
        for (const use of [
          () => blender.readPixels(),
          async () => (await (await blender.capture()).sanitize()).toPixels(),
          (id) => textures.readPixels(id),
          async (id) => textures.readPixels(await textures.clone(id)),
          (id) =>
            textures
              .draw(
                target,
                build((b) => b.addTexture(id, 0, 0)),
              )
              .then(() => textures.readPixels(target)),
          (id) => textures.update(id, pattern(1, 9, 1), { x: 0, y: 0 }).then(() => textures.readPixels(id)),
        ]) {
          const id = await textures.fromBitmapData(pattern(1, 300));
          await textures.restoreOnLostContext(id, () => pattern(1, 300));
          await show((b) => b.addTexture(id, 0, 0));
          fault('suspend');
          assert.ok(same(await use(id), pattern(1, 300)), `${use}`);
        }
        assert.equal(display.stats().losses, 6);
      },
      options,
    ));

  test('the CPU draws while a new device is slow to come, and Dispose does not wait for one', (t) =>
    withFaults(
      t,
      async ({ assert, fault, GL, once, pattern, same, stage }) => {
        const { display, textures, draw } = await stage('vulkan', { width: 9, height: 9 });
        const id = await textures.fromBitmapData(pattern(1, 9));
        const unstick = fault('stuck-create');
        const rehearsal = display.loseContext();
        assert.equal((await once(display, 'context-created'))[0].backend, 'cpu');
        assert.ok(same(await draw((b) => b.addTexture(id, 0, 0)), pattern(1, 9)));
        unstick();
        await rehearsal;
        assert.equal(display.backend, 'vulkan');

        fault('stuck-create');
        const ending = assert.rejects(display.loseContext(), { code: 'ERR_CLOSED' });
        await once(display, 'context-lost');
        GL.RenderHost.Dispose();
        await ending;
      },
      options,
    ));

  test('a present that never returns counts as a loss', (t) =>
    withFaults(
      t,
      async ({ assert, assertPixels, BLUE, eventually, fault, once, sleep, solid, stage, startSway, t }) => {
        const sway = await startSway(t, 64, 64);
        const { display, show } = await stage('vulkan', { socket: sway.socket });
        await show((b) => b.addColor('red'));
        const unstick = fault('stuck-present');
        const [[{ reason }]] = await Promise.all([
          once(display, 'context-lost').finally(unstick),
          show((b) => b.addColor('blue')),
        ]);
        assert.match(reason, /VK_TIMEOUT in vkQueuePresentKHR/);
        await sleep(1500);
        await eventually(async () => assertPixels(await sway.screenshot(), solid(64, 64, BLUE)));
      },
      options,
    ));
});
