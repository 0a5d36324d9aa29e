// Critical pictures: what they show, and the four ways that their life ends.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import * as GL from 'relume';
import { assertPixels, BLUE, CLEAR, GREEN, RED, solid } from './support/pixels.js';
import { BACKENDS, open, record } from './support/renderers.js';
import { assertRuns } from './support/system.js';

const { RenderHost } = GL;

async function assertShows(critical, color) {
  assertPixels(await (await critical.sanitize()).toPixels(), solid(4, 4, color));
}

function assertEmpty(critical) {
  assert.equal(critical.valid, false);
  for (const method of ['sanitize', 'discardOwnership', 'setCollectionCallback']) {
    assert.throws(() => critical[method](() => {}), { code: 'ERR_COLLECTED' });
  }
  critical[Symbol.dispose]();
  assert.deepEqual([critical.width, critical.height], [4, 4]);
}

/** Three captures of a red frame. */
async function openCaptured(t, backend) {
  const stage = await open(t, backend);
  const id = await stage.textures.fromBitmapData(solid(4, 4, RED));
  await stage.show((b) => b.addTexture(id, 0, 0));
  return { ...stage, id, captured: await Promise.all([0, 1, 2].map(() => stage.blender.capture())) };
}

const COLLECTIONS = {
  CollectCriticalSharedResources: () => RenderHost.CollectCriticalSharedResources(),
  Dispose: () => RenderHost.Dispose(),
  "the display's close": (display) => void display.close(),
};

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('a capture shows its place in the call order, without any call being awaited', async (t) => {
      const { blender, textures, show } = await open(t, backend);
      const id = await textures.fromColor(4, 4, 'red');
      const captures = [blender.capture()];
      show((b) => b.addTexture(id, 0, 0));
      captures.push(blender.capture());
      textures.update(id, await GL.encodeImage(solid(4, 4, GREEN), 'png'));
      captures.push(blender.capture());
      textures.update(id, solid(4, 4, BLUE), { x: 0, y: 0 });
      captures.push(blender.capture());
      show((b) => b.addColor('white'));
      for (const color of [CLEAR, RED, GREEN, BLUE]) await assertShows(await captures.shift(), color);
    });

    test('it outlives its textures, its blender, its surface and the device', async (t) => {
      const { display, surface, textures, id, captured } = await openCaptured(t, backend);
      await textures.draw(id, new GL.SceneBuilder().addColor('blue').build());
      await textures.delete(id);
      await display.loseContext();
      await surface.close();
      await assertShows(captured[0], RED);
      assert.ok(captured[0].valid);
    });

    for (const [name, collect] of Object.entries(COLLECTIONS)) {
      test(`${name} calls each callback once, while all the pictures still work, and then empties them`, async (t) => {
        const { display, captured } = await openCaptured(t, backend);
        const saved = [];
        captured[0].setCollectionCallback(() => assert.fail('it was replaced'));
        captured[0].setCollectionCallback(() => saved.push(captured[0].sanitize()));
        captured[1].setCollectionCallback(() => saved.push(...captured.map((each) => each.sanitize())));
        collect(display);
        assert.equal(saved.length, 4);
        captured.forEach(assertEmpty);
        RenderHost.Dispose();
        assert.equal(saved.length, 4);
        for (const picture of saved) assertPixels(await (await picture).toPixels(), solid(4, 4, RED));
      });
    }
  });
}

test('the signal carries the same object as the promise, even if the blender is closed meanwhile', async (t) => {
  const { blender } = await open(t);
  const seen = record(blender, 'picture-captured', 'closed');
  const [[signalled], resolved] = await Promise.all([
    once(blender, 'picture-captured'),
    blender.capture(),
    blender.close(),
  ]);
  assert.equal(signalled, resolved);
  assert.ok(resolved instanceof GL.CriticalPicture && resolved.valid);
  assert.deepEqual(seen, ['picture-captured', 'closed']);
});

test('discarding empties one picture, and its callback is never called', async (t) => {
  const { captured } = await openCaptured(t);
  for (const each of captured.slice(0, 2)) each.setCollectionCallback(t.mock.fn(assert.fail));
  const sanitized = captured[0].sanitize();
  captured[0].discardOwnership();
  captured[1][Symbol.dispose]();
  captured.slice(0, 2).forEach(assertEmpty);
  await assertShows(captured[2], RED);
  RenderHost.CollectCriticalSharedResources();
  assertPixels(await (await sanitized).toPixels(), solid(4, 4, RED));
});

test('a collection harms nothing else', async (t) => {
  const [one, other] = [await openCaptured(t), await openCaptured(t)];
  await one.display.close();
  await assertShows(other.captured[0], RED);
  RenderHost.CollectCriticalSharedResources();
  assertPixels(await other.blender.readPixels(), solid(4, 4, RED));
  await assertShows(await other.blender.capture(), RED);
});

test("a capture that is pending at its display's close arrives whole, and is collected before 'closed'", async (t) => {
  const { display, blender } = await openCaptured(t);
  const seen = record(display, 'closed');
  const [capturing, closing] = [blender.capture(), display.close()];
  const late = await capturing;
  late.setCollectionCallback(() => seen.push('callback'));
  await Promise.all([assertShows(late, RED), closing]);
  assert.deepEqual(seen, ['callback', 'closed']);
  assertEmpty(late);
});

for (const [outer, collect] of Object.entries(COLLECTIONS)) {
  for (const [inner, collectAgain] of Object.entries(COLLECTIONS)) {
    test(`a callback of ${outer} may call ${inner}, and connect after it`, async (t) => {
      const { display, blender, captured } = await openCaptured(t);
      const seen = record(display, 'closed');
      const pending = blender.readPixels().catch(({ code }) => code);
      let connecting;
      captured[0].setCollectionCallback(() => {
        seen.push('first');
        collectAgain(display);
        seen.push(captured.some(({ valid }) => valid) ? 'still valid' : 'emptied');
        connecting = RenderHost.Connect('headless', { backend: 'cpu' });
      });
      captured[1].setCollectionCallback(() => seen.push(captured[1].valid && 'second'));
      collect(display);
      assert.deepEqual(
        seen.filter((name) => name !== 'closed'),
        ['first', 'second', 'emptied'],
      );
      assert.equal((await pending) === 'ERR_CLOSED', [outer, inner].includes('Dispose'));
      await Promise.all([(await connecting).close(), display.close()]);
      assert.equal(seen.filter((name) => name === 'closed').length, 1);
    });
  }
}

test("the promise of a display's close settles although a callback disposes of the host", async (t) => {
  const { display, captured } = await openCaptured(t);
  captured[0].setCollectionCallback(() => RenderHost.Dispose());
  assert.equal(await display.close(), undefined);
});

test('a callback may discard a picture, or give one a callback, but not itself a second', async (t) => {
  const { captured } = await openCaptured(t);
  const seen = [];
  captured[0].setCollectionCallback(() => {
    captured[1].discardOwnership();
    captured[2].setCollectionCallback(() => seen.push('late'));
    assert.throws(() => captured[0].setCollectionCallback(() => {}), { code: 'ERR_COLLECTED' });
    captured[0].discardOwnership();
    seen.push('first');
  });
  captured[1].setCollectionCallback(() => seen.push('discarded'));
  RenderHost.CollectCriticalSharedResources();
  assert.deepEqual(seen, ['first', 'late']);
});

test('a callback that throws is an uncaught exception, and stops no other', (t) =>
  assertRuns(
    t,
    async (GL) => {
      process.on('uncaughtException', (error) => console.log(error.message));
      const display = await GL.RenderHost.Connect('headless');
      const blender = await (await display.createSurface({ width: 1, height: 1 })).createBlender();
      for (const critical of [await blender.capture(), await blender.capture()]) {
        critical.setCollectionCallback(() => {
          throw new Error('thrown');
        });
      }
      GL.RenderHost.Dispose();
      console.log('disposed');
    },
    /^disposed\nthrown\nthrown\n$/,
  ));

test('the garbage collector frees a dropped picture, unless it has a callback', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const display = await GL.RenderHost.Connect('headless');
      const blender = await (await display.createSurface({ width: 1, height: 1 })).createBlender();
      await Promise.all([0, 1, 2].map(() => blender.capture().then(() => {})));
      await blender.capture().then((kept) => kept.setCollectionCallback(() => console.log('called')));
      const count = async () => {
        globalThis.gc();
        await new Promise((resolve) => setTimeout(resolve, 10));
        return (await GL.RenderHost.TraceResources()).resources.filter(({ kind }) => kind === 'critical-picture')
          .length;
      };
      while ((await count()) > 1);
      console.log(await count());
      await display.close();
    },
    /^1\ncalled\n$/,
  ));

test('at process.exit the callbacks are called, and one of them may exit too', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
      const blender = await (await display.createSurface({ width: 900, height: 900 })).createBlender();
      const [first, second] = [await blender.capture(), await blender.capture(), await blender.capture()];
      first.setCollectionCallback(() => process.exit(4));
      second.setCollectionCallback(() => console.log(second.valid));
      for (let i = 0; i < 5; i++) display.loseContext();
      GL.RenderHost.CollectCriticalSharedResources();
    },
    /^true\n$/,
    { status: 4 },
  ));

test('pictures cannot be made with new', () => {
  for (const Class of [GL.CriticalPicture, GL.CkPicture])
    assert.throws(() => new Class(), { code: 'ERR_INVALID_ARGUMENT' });
});
