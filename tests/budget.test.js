// Staying within a memory budget, or within what a driver gives.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withFaults } from './support/faults.js';
import { needs, VKFAULT } from './support/system.js';

const MIB = 2 ** 20;

/** 256 textures of 4 MiB, each shown twice. Every fourth keeps no backup. */
async function showInTurn({ assert, eventually, held, pattern, record, same, stage }, backend, memoryBudget) {
  const { display, textures, draw } = await stage(backend, {
    width: 1024,
    height: 1024,
    memoryBudget: memoryBudget ?? undefined,
  });
  const losses = record(display, 'context-lost');
  const before = held().residentMiB;
  const ids = [];
  for (let i = 0; i < 512; i++) {
    const pixels = pattern(i % 256, 1024);
    if (i < 256) ids.push(await textures.fromBitmapData(pixels, { handleLostContext: i % 4 > 0 }));
    assert.ok(same(await draw((b) => b.addTexture(ids[i % 256], 0, 0)), pixels), `frame ${i}`);
    assert.equal(display.stats().surfaces[0].backend, backend);
  }
  assert.deepEqual(losses, []);
  await eventually(() => assert.ok(display.stats().memoryUsed <= 2 ** 26 && held().residentMiB - before < 256));
}

async function showTooMuch({ assert, pattern, record, same, stage }, memoryBudget) {
  const { display, textures, draw } = await stage('vulkan', {
    width: 1024,
    height: 1024,
    memoryBudget: memoryBudget ?? undefined,
  });
  const losses = record(display, 'context-lost');
  const images = Array.from({ length: 32 }, (_, i) => pattern(i, 1024));
  const ids = await Promise.all(
    images.map((pixels, i) => textures.fromBitmapData(pixels, { handleLostContext: i % 2 > 0 })),
  );
  const strips = { ...images[0], data: Uint8ClampedArray.from(images[0].data) };
  images.forEach(({ data }, i) => strips.data.set(data.subarray(i << 17, (i + 1) << 17), i << 17));
  const all = (b) =>
    ids.forEach((id, i) => b.addTexture(id, 0, 32 * i, 1024, 32, { x: 0, y: 32 * i, width: 1024, height: 32 }));
  for (let round = 0; round < 2; round++) {
    assert.ok(same(await draw(all), strips));
    assert.equal(display.stats().surfaces[0].backend, 'cpu');
    do assert.ok(same(await draw((b) => b.addTexture(ids[round], 0, 0)), images[round]));
    while (display.stats().surfaces[0].backend !== 'vulkan');
  }
  assert.deepEqual([losses, display.backend], [[], 'vulkan']);
}

test('1 GiB of textures are shown in turn on a budget of 64 MiB: cpu', (t) =>
  withFaults(t, showInTurn, { injects: false, values: ['cpu', 64 * MIB] }));

describe('on Vulkan', needs(VKFAULT), () => {
  for (const [limit, budget, flags] of [
    ['a budget of 64 MiB', 64 * MIB, []],
    ['a driver that refuses more than 64 MiB', null, ['--memory-cap', '64']],
  ]) {
    test(`1 GiB of textures are shown in turn on ${limit}`, async (t) => {
      assert.ok((await withFaults(t, showInTurn, { flags, values: ['vulkan', budget] })).peak_memory_bytes <= 64 * MIB);
    });

    test(`a frame of 128 MiB is drawn right on ${limit}`, async (t) => {
      assert.ok((await withFaults(t, showTooMuch, { flags, values: [budget] })).peak_memory_bytes <= 64 * MIB);
    });
  }

  test('any one allocation may be refused, and the frames are the same', async (t) => {
    const body = async ({ assert, build, pattern, record, same, stage }) => {
      const { display, textures, draw } = await stage('vulkan', { width: 300, height: 300 });
      const losses = record(display, 'context-lost');
      for (const handleLostContext of [true, false]) {
        const [large, small] = await Promise.all(
          [300, 9].map((side) => textures.fromBitmapData(pattern(1, side), { handleLostContext })),
        );
        const scene = (b) =>
          b.pushOpacity(0.5).addTexture(small, 0, 0).addTexture(small, 1, 1).pop().addTexture(large, 0, 0);
        assert.ok(same(await draw(scene), pattern(1, 300)));
        await textures.draw(large, build(scene));
        assert.ok(same(await textures.readPixels(large), pattern(1, 300)));
      }
      assert.deepEqual(losses, []);
    };
    let failing = 0;
    for (let report; report?.allocations_failed !== 0;) {
      report = await withFaults(t, body, { flags: ['--fail-alloc', `${++failing}`] });
      assert.deepEqual([report.live_memory_bytes, report.devices_created], [0, 1]);
    }
    assert.ok(failing > 7);
  });
});

test('the least recently used leave first, pinned ones never, and prefetched ones are there before their frame', (t) =>
  withFaults(
    t,
    async ({ assert, eventually, GL, pattern, stage }) => {
      // Room for five, besides the staging buffer. A texture with no backup that is off the device is in memory or on disk.
      const { display, textures, show } = await stage('vulkan', { memoryBudget: 23 * 2 ** 20 });
      const make = () => textures.fromBitmapData(pattern(1, 1024), { handleLostContext: false });
      const isOnDevice = async (id) => {
        const kept = ({ backupBytesInMemory, backupBytesOnDisk }) => backupBytesInMemory + backupBytesOnDisk;
        await show(() => {});
        await eventually(async () => assert.ok(kept(await GL.RenderHost.TraceResources()) < 2 ** 21));
        const before = (await GL.RenderHost.TraceResources()).deviceBytes;
        await textures.delete(id);
        return (await GL.RenderHost.TraceResources()).deviceBytes < before;
      };
      const ids = [];
      for (let i = 0; i < 8; i++) ids.push(await make());
      await textures.pin(ids[0]);
      for (const i of [1, 2, 3, 4, 1, 5]) await show((b) => b.addTexture(ids[i], 0, 0));
      await textures.prefetch(ids[6]);
      assert.deepEqual(
        [await isOnDevice(ids[2]), await isOnDevice(ids[3]), await isOnDevice(ids[7])],
        [false, false, false],
      );
      for (const i of [0, 1, 4, 5, 6]) assert.ok(await isOnDevice(ids[i]), `texture ${i}`);

      const pinned = await Promise.all([0, 1, 2, 3, 4, 5].map(() => textures.fromBitmapData(pattern(2, 1024))));
      for (const id of pinned.slice(0, 5)) await textures.pin(id);
      await assert.rejects(textures.pin(pinned[5]), { code: 'ERR_LIMIT' });
      await textures.unpin(pinned[0]);
      await textures.pin(pinned[5]);
      const clone = await textures.clone(pinned[5]);
      await Promise.all([textures.pin(clone), textures.unpin(pinned[5])]);
      await display.loseContext();
      await eventually(() => assert.ok(display.stats().memoryUsed > 20 * 2 ** 20));
    },
    { injects: false },
  ));

test('a pin fails if the device has no room, and a small one holds no more than itself', (t) =>
  withFaults(
    t,
    async ({ assert, pattern, stage }) => {
      const { display, textures, draw } = await stage('vulkan', { memoryBudget: 16 * 2 ** 20 });
      for (let i = 0; i < 64; i++) {
        const id = await textures.fromBitmapData(pattern(i, 256));
        await textures.prefetch(id);
        if (i % 16 === 0) await textures.pin(id);
      }
      const large = await Promise.all([0, 1, 2, 3].map((i) => textures.fromBitmapData(pattern(i, 1024, 900))));
      await draw((b) => b.addTexture(large[0], 0, 0));
      assert.equal(display.stats().surfaces[0].backend, 'vulkan');
      for (const id of large.slice(0, 3)) await textures.pin(id);
      await assert.rejects(textures.pin(large[3]), { code: 'ERR_LIMIT', message: /no room/ });
    },
    { injects: false },
  ));
