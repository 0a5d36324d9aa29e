// Async objects: the order of calls, signals and closing.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import * as GL from 'relume';
import { assertPixels, BLUE, CLEAR, GREEN, noise, pixelAt, RED, solid } from './support/pixels.js';
import { open, record } from './support/renderers.js';
import { seededRandom, temporaryFolder } from './support/system.js';

const CLOSED = { code: 'ERR_CLOSED' };

/** It takes thousands of times longer to decode than a small call takes. */
const SLOW_FILE = await (async () => {
  const tile = noise(seededRandom(1), 4096, 16, true).data;
  return GL.encodeImage({ data: Buffer.alloc(4096 * 4096 * 4, tile), width: 4096, height: 4096 }, 'jpeg', 100);
})();

/** Lets the render thread work while nothing is delivered. */
function block(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Gives the names of the promises in the order that they settle. */
async function settlingOrder(promises) {
  const order = [];
  await Promise.all(Object.entries(promises).map(([name, promise]) => promise.finally(() => order.push(name))));
  return order;
}

test('calls take effect in order without being awaited', async (t) => {
  const { textures, blender, show } = await open(t, 'cpu', { width: 1, height: 1 });
  const random = seededRandom(1);
  const ids = await Promise.all([0, 1, 2].map(() => textures.fromColor(1, 1, 'red')));
  const files = await Promise.all([RED, GREEN, BLUE].map((color) => GL.encodeImage(solid(1, 1, color), 'png')));
  const colors = ids.map(() => RED);
  let shown;
  const checks = [];
  const expect = (reading, color) => reading.then((pixels) => assert.deepEqual(pixelAt(pixels, 0, 0), color));
  for (let step = 0; step < 3000; step++) {
    const [action, which, next] = [7, 3, 3].map((count) => Math.floor(random() * count));
    const color = [RED, GREEN, BLUE][next];
    if (action < 3) colors[which] = color;
    if (action === 3) shown = which;
    const actions = [
      () => textures.update(ids[which], files[next]),
      () => textures.update(ids[which], solid(1, 1, color)),
      () => textures.update(ids[which], solid(1, 1, color), { x: 0, y: 0 }),
      () => show((b) => b.addTexture(ids[which], 0, 0)),
      () => expect(textures.readPixels(ids[which]), colors[which]),
      () => expect(blender.readPixels(), colors[shown] ?? CLEAR),
      () => sleep(0),
    ];
    checks.push(actions[action]());
    if (random() < 0.02) await checks.at(-1);
  }
  await Promise.all(checks);
});

test('a slow decode holds up what names its texture, and nothing else', async (t) => {
  const { display, textures, show } = await open(t);
  const other = await (await display.createSurface({ width: 4, height: 4 })).createBlender();
  const [slow, beside] = await Promise.all(['red', 'red'].map((color) => textures.fromColor(1, 1, color)));
  const [decode, info] = [textures.update(slow, SLOW_FILE), textures.info(slow)];
  const order = await settlingOrder({
    decode,
    info,
    scene: show((b) => b.addTexture(slow, 0, 0).addTexture(beside, 0, 0)),
    'another texture': textures.fromBitmapData(solid(1, 1, RED)),
    'another scene': other.update(new GL.SceneBuilder().addColor('red').build()),
    'reading the texture beside it': textures.readPixels(beside),
    'updating that': textures.update(beside, solid(1, 1, BLUE)),
    'deleting that': textures.delete(beside),
  });
  assert.deepEqual(order.slice(5), ['decode', 'info', 'scene']);
  assert.equal((await info).width, 4096);
});

test('a small file does not queue behind large ones', async (t) => {
  const { display, textures } = await open(t);
  const [path, icon] = [join(temporaryFolder(t), 'large.jpg'), await GL.encodeImage(solid(4, 4, RED), 'png')];
  writeFileSync(path, SLOW_FILE);
  const large = Array.from({ length: availableParallelism() + 4 }, () => textures.fromBitmap(path));
  const first = await Promise.race([
    Promise.race(large).then(() => 'large'),
    textures.fromBitmap(icon).then(() => 'small'),
  ]);
  await Promise.allSettled([...large, display.close()]);
  assert.equal(first, 'small');
});

test('scenes get through although their textures are always being updated', async (t) => {
  const { textures, show } = await open(t);
  const id = await textures.fromColor(1, 1, 'red');
  // The two decode side by side, and the first must be over well before the second.
  const quicker = await GL.encodeImage(noise(seededRandom(2), 512, 512, true), 'jpeg', 100);
  const calls = [quicker, SLOW_FILE].flatMap((file) => [
    textures.update(id, file),
    ...Array.from({ length: 10 }, () => show((b) => b.addTexture(id, 0, 0))),
  ]);
  const results = await Promise.all(calls);
  assert.equal(results.at(-1).dropped, false);
  assert.ok(results.slice(1, 11).some(({ dropped }) => !dropped));
});

test('results are delivered as fast as they come, however many calls a turn of the event loop makes', async (t) => {
  const { textures } = await open(t);
  const id = await textures.fromColor(1, 1, 'red');
  let pending = 0;
  for (let i = 0; i < 20_000; i++, pending++) textures.info(id).then(() => pending--);
  let turns = 0;
  for (; pending; turns++) {
    block(200);
    await nextTurn();
  }
  assert.ok(turns < 10, `${turns} turns`);
});

test("an error's stack names the function that awaited it", async (t) => {
  const { textures } = await open(t);
  async function askForTrouble() {
    await textures.info(2 ** 40);
  }
  await assert.rejects(askForTrouble(), { stack: /never issued[^]*askForTrouble/ });
});

test('results and errors come in the order of their calls, however many are ready at once', async (t) => {
  const { textures } = await open(t);
  const id = await textures.fromColor(2, 3, 'red');
  const seen = [];
  const calls = Array.from({ length: 1000 }, (_, i) =>
    textures.info(i % 97 === 5 ? 2 ** 40 : id).then(
      ({ width, height, format }) => seen.push(`${i} ${width}x${height} ${format}`),
      ({ code }) => seen.push(`${i} ${code}`),
    ),
  );
  block(50);
  await Promise.all(calls);
  assert.deepEqual(
    seen,
    calls.map((_, i) => `${i} ${i % 97 === 5 ? 'ERR_BAD_DESCRIPTOR' : '2x3 rgba'}`),
  );
});

test('a loop that awaits one quick call after another lets timers run', async (t) => {
  const { textures } = await open(t);
  const id = await textures.fromColor(1, 1, 'red');
  let hasRung = false;
  setTimeout(() => (hasRung = true), 5);
  for (let calls = 0; !hasRung; calls++) {
    await textures.info(id);
    assert.ok(calls < 200_000);
  }
});

test('a newer scene overtakes one that waits for a texture', async (t) => {
  const { textures, blender, show } = await open(t);
  const slow = await textures.fromColor(1, 1, 'red');
  const decoding = textures.update(slow, SLOW_FILE);
  const updates = Promise.all([show((b) => b.addTexture(slow, 0, 0)), show((b) => b.addColor('blue'))]);
  assert.deepEqual(await settlingOrder({ decoding, updates }), ['updates', 'decoding']);
  assert.deepEqual(await updates, [{ dropped: true }, { dropped: false }]);
  assertPixels(await blender.readPixels(), solid(4, 4, BLUE));
});

test('a scene with a bad descriptor is refused, and the previous one stays', async (t) => {
  const { blender, show } = await open(t);
  const good = show((b) => b.addColor('lime'));
  await assert.rejects(
    show((b) => b.addColor('red').addTexture(2 ** 40, 0, 0)),
    { code: 'ERR_BAD_DESCRIPTOR', message: /never issued/ },
  );
  assert.deepEqual(await good, { dropped: false });
  assertPixels(await blender.readPixels(), solid(4, 4, GREEN));
});

test('a scene does not change with its builder or its arrays, and may be shown again', async (t) => {
  const { textures, blender, show } = await open(t);
  const builder = new GL.SceneBuilder();
  const transforms = Float32Array.of(4, 0, 0, 4, 0, 0);
  const scene = builder.addSprites(await textures.fromColor(1, 1, 'red'), { transforms }).build();
  transforms.fill(0);
  builder.addColor('blue');
  for (let round = 0; round < 2; round++) {
    await blender.update(scene);
    assertPixels(await blender.readPixels(), solid(4, 4, RED));
    await show((b) => b.addColor('blue'));
  }
});

test('a frame signal follows each update, even a refused one, and each request, and then the surface goes idle', async (t) => {
  const { surface, show } = await open(t);
  const times = [];
  surface.connect('frame', (time) => times.push(time));
  const refused = () => assert.rejects(show((b) => b.addTexture(2 ** 40, 0, 0)));
  for (const ask of [() => surface.requestNextFrame(), () => show((b) => b.addColor('red')), refused]) {
    await Promise.all([once(surface, 'frame'), ask()]);
    await sleep(60);
  }
  assert.equal(times.length, 3);
  assert.ok(times[1] > times[0] + 50);
});

test('disconnect removes one connection, even of a slot that has two', async (t) => {
  const { display } = await open(t);
  let calls = 0;
  const slot = () => calls++;
  const [first] = [display.connect('context-lost', slot), display.connect('context-lost', slot)];
  display.disconnect(first);
  display.disconnect(first);
  await display.loseContext();
  assert.equal(calls, 1);
});

test('closing a parent closes its children first, each once', async (t) => {
  const objects = await open(t);
  const { display, textures } = objects;
  const seen = [];
  for (const name of ['display', 'surface', 'blender', 'textures'])
    objects[name].connect('closed', () => seen.push(name));
  textures.connect('texture-deleted', (id) => seen.push(id));
  const id = await textures.fromColor(1, 1, 'red');
  await Promise.all([display.close(), display.close(), objects.surface.close()]);
  await textures.close();
  assert.deepEqual(seen, [id, 'textures', 'blender', 'surface', 'display']);
});

test('calls before a close finish, and calls after it fail', async (t) => {
  const { display, surface, blender, textures, draw, show } = await open(t);
  const drawing = draw((b) => b.addColor('red'));
  const closing = display.close();
  for (const wait of [undefined, closing]) {
    await wait;
    await assert.rejects(display.createSurface({ width: 1, height: 1 }), CLOSED);
    await assert.rejects(display.loseContext(), CLOSED);
    await assert.rejects(surface.createBlender(), CLOSED);
    await assert.rejects(blender.readPixels(), CLOSED);
    await assert.rejects(
      show((b) => b.addColor('red')),
      CLOSED,
    );
    await assert.rejects(textures.fromColor(1, 1, 'red'), CLOSED);
    assert.throws(() => surface.requestNextFrame(), CLOSED);
  }
  assertPixels(await drawing, solid(4, 4, RED));
});

for (const ending of ['surface', 'display', 'Dispose']) {
  test(`signals that are on their way at a close are not delivered: ${ending}`, async (t) => {
    const objects = await open(t);
    const seen = record(objects.surface, 'frame', 'closed');
    objects.surface.requestNextFrame();
    block(100);
    await (ending === 'Dispose' ? GL.RenderHost.Dispose() : objects[ending].close());
    assert.deepEqual(seen, ['closed']);
  });
}

test('a close does not wait for files that are still loading', async (t) => {
  const { display, textures } = await open(t);
  const loads = Array.from({ length: 2 }, () => assert.rejects(textures.fromBitmap(SLOW_FILE), CLOSED));
  await Promise.all([display.close(), ...loads]);
});

test('a surface has one blender at a time, and closing it clears the surface', async (t) => {
  const { surface, blender, show } = await open(t);
  await assert.rejects(surface.createBlender(), { code: 'ERR_INVALID_ARGUMENT', message: /close that one/ });
  const [, , next] = await Promise.all([show((b) => b.addColor('red')), blender.close(), surface.createBlender()]);
  assertPixels(await next.readPixels(), solid(4, 4, CLEAR));
});

test('Dispose settles everything, and Connect works again', async (t) => {
  const { display, textures, blender } = await open(t, 'vulkan');
  const seen = record(display, 'closed');
  const slow = await textures.fromColor(1, 1, 'red');
  const pending = [textures.update(slow, SLOW_FILE), textures.info(slow), textures.fromBitmap(SLOW_FILE)];
  GL.RenderHost.Dispose();
  assert.deepEqual(seen, ['closed']);
  await Promise.all([...pending, blender.readPixels()].map((call) => assert.rejects(call, CLOSED)));
  assertPixels(await (await open(t)).draw((b) => b.addColor('red')), solid(4, 4, RED));
});

test('whatever is closed and when, every call settles and every object says so once', async () => {
  for (let seed = 1; seed <= 60; seed++) {
    const random = seededRandom(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const closings = new Map();
    const adopt = (object) => {
      closings.set(object, record(object, 'closed'));
      if (object.textures) adopt(object.textures);
    };
    const use = {
      Display: (display) =>
        random() < 0.3 ? display.loseContext() : display.createSurface({ width: 9, height: 9 }).then(adopt),
      Surface: (surface) => surface.createBlender().then(adopt),
      Blender: (blender) => (random() < 0.5 ? blender.readPixels() : blender.update(new GL.SceneBuilder().build())),
      TextureManager: async (textures) => {
        const id = await textures.fromBitmapData(solid(2, 2, RED));
        await Promise.all([textures.update(id, solid(2, 2, BLUE)), textures.readPixels(id), textures.delete(id)]);
      },
    };
    adopt(await GL.RenderHost.Connect('headless', { backend: 'cpu' }));
    const calls = [];
    for (let step = 0; step < 80; step++) {
      const object = pick([...closings.keys()]);
      const call = step > 30 && random() < 0.15 ? object.close() : use[object.constructor.name](object);
      calls.push(
        call.catch(({ code, message }) => assert.ok(code === 'ERR_CLOSED' || /already has/.test(message), message)),
      );
      if (random() < 0.3) await calls.at(-1);
    }
    if (seed % 2) GL.RenderHost.Dispose();
    await Promise.all([...calls, [...closings.keys()][0].close()]);
    for (const seen of closings.values()) assert.deepEqual(seen, ['closed'], `seed ${seed}`);
  }
});
