// What backups cost, where they go, and textures that keep none.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import * as GL from 'relume';
import { startSway } from './support/compositor.js';
import { withFaults } from './support/faults.js';
import { flatBlocks, makeAtf } from './support/files.js';
import { assertPixels, BLUE, CLEAR, fromRows, GREEN, noise, RED, solid } from './support/pixels.js';
import { BACKENDS, build, open } from './support/renderers.js';
import { eventually, seededRandom, temporaryFolder } from './support/system.js';

const MIB = 2 ** 20;
const UNKEPT = { handleLostContext: false };
const trace = () => GL.RenderHost.TraceResources();

/** A row of one-pixel textures, and the descriptors that are reported lost. */
async function openRow(t, backend, colors, options) {
  const stage = await open(t, backend, { width: colors.length, height: 1, ...options });
  const ids = await Promise.all(colors.map((color) => stage.textures.fromBitmapData(solid(1, 1, color))));
  await stage.show((b) => ids.forEach((id, x) => b.addTexture(id, x, 0)));
  const lost = [];
  stage.textures.connect('texture-lost', (id) => lost.push(id));
  const shows = async (...row) => assertPixels(await stage.blender.readPixels(), fromRows(row));
  return { ...stage, ids, lost, shows };
}

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('every kind of texture comes back the same from a backup on disk', async (t) => {
      const { display, textures, blender, draw, snap } = await open(t, backend, {
        width: 600,
        height: 300,
        memoryBudget: backend === 'cpu' ? 1 : undefined,
      });
      const random = seededRandom(1);
      const [straight, opaque] = [noise(random, 700, 700), noise(random, 700, 700, true)];
      const ids = await Promise.all([
        ...[opaque, opaque].map((pixels) => textures.fromBitmapData(pixels)),
        textures.fromBitmapData(straight, { mipmaps: true }),
        textures.fromBitmapData(straight, { premultiplied: true }),
        textures.fromBitmap(await GL.encodeImage(straight, 'png'), { mipmaps: true, premultiplied: true }),
        textures.fromBitmap(await GL.encodeImage(opaque, 'jpeg')),
        textures.fromBitmap(await GL.encodeImage(straight, 'webp')),
        textures.fromAtfData(makeAtf({ width: 8, height: 4, faces: [[flatBlocks(8, 4, (x) => (x ? RED : BLUE))]] })),
        textures.fromColor(500, 500, '#f008', { mipmaps: true }),
        textures.fromPicture(await snap((b) => b.addColor('#08f8'))),
      ]);
      for (const id of [ids[2], ids[4], ids[8]]) textures.update(id, noise(random, 99, 77), { x: 31, y: 5 });
      textures.draw(
        ids[1],
        build((b) => b.addTexture(ids[2], 0.5, 9, 400, 300)),
      );
      const all = (b) => ids.forEach((id, i) => b.addTexture(id, (i % 5) * 120, (i > 4) * 150, 120, 150));
      const before = await draw(all);
      const critical = await blender.capture();
      await draw(() => {});
      await eventually(async () => {
        const { backupBytesInMemory, backupBytesOnDisk } = await trace();
        assert.ok(backupBytesInMemory <= 2 * MIB && backupBytesOnDisk > 6 * MIB);
      });
      const picture = await critical.sanitize();
      await Promise.all([picture.serialize(), picture.toPixels()]);
      assert.ok((await trace()).backupBytesInMemory <= 2 * MIB);
      await display.loseContext();
      assertPixels(await draw(all), before);
      const stored = GL.CkPicture.deserialize((await critical.sanitize()).serialize());
      assertPixels(await draw((b) => b.addPicture(stored)), before);
      await display.close();
    });

    test('a texture with no backup is reported lost, draws nothing, and works again after an update', async (t) => {
      const { display, textures, draw } = await open(t, backend, { width: 2, height: 1 });
      const file = await GL.encodeImage(noise(seededRandom(1), 512, 512, true), 'png');
      GL.RenderHost.handleLostContext = false;
      const making = [textures.fromBitmap(file), textures.fromColor(1, 1, 'lime', { handleLostContext: true })];
      GL.RenderHost.handleLostContext = true;
      const [id, kept] = await Promise.all(making);
      const both = (b) => b.addTexture(id, 0, 0, 1, 1).addTexture(kept, 1, 0);
      await draw(both);
      const { backupBytesInMemory, backupBytesOnDisk } = await trace();
      assert.deepEqual([backupBytesInMemory, backupBytesOnDisk], [0, 0]);

      const lost = [];
      textures.connect('texture-lost', (each) => lost.push(each));
      await Promise.all([display.loseContext(), display.loseContext()]);
      assert.deepEqual(lost, [id]);
      assertPixels(await draw(both), fromRows([CLEAR, GREEN]));
      await assert.rejects(textures.readPixels(id), { code: 'ERR_TEXTURE_LOST' });
      assert.equal((await textures.info(id)).width, 512);
      await textures.update(id, solid(1, 1, RED));
      assertPixels(await draw(both), fromRows([RED, GREEN]));
    });

    test('until then it can be read, captured, cloned, patched and drawn with like any other', async (t) => {
      const { textures, snap, draw } = await open(t, backend, { width: 2, height: 1 });
      const blocks = makeAtf({ width: 8, height: 4, faces: [[flatBlocks(8, 4, () => RED)]] });
      for (const make of [
        () => textures.fromBitmapData(solid(8, 4, RED), { ...UNKEPT, mipmaps: true }),
        () => textures.fromAtfData(blocks, UNKEPT),
      ]) {
        const [read, captured, cloned, patched, target, brush] = await Promise.all(Array.from({ length: 6 }, make));
        assertPixels(await textures.readPixels(read), solid(8, 4, RED));
        assertPixels(await (await snap((b) => b.addTexture(captured, 0, 0, 2, 1))).toPixels(), fromRows([RED, RED]));
        assertPixels(await textures.readPixels(await textures.clone(cloned)), solid(8, 4, RED));
        textures.update(patched, solid(1, 1, BLUE), { x: 1, y: 0 });
        assertPixels(await draw((b) => b.addTexture(patched, 0, 0)), fromRows([RED, BLUE]));
        textures.draw(
          target,
          build((b) => b.pushClipRect(0, 0, 1, 1).addTexture(brush, 0, 0).addColor('blue')),
        );
        assertPixels(await draw((b) => b.addTexture(target, 0, 0)), fromRows([BLUE, RED]));
      }
    });

    test('a loss restores from data, from a function or from nothing', async (t) => {
      const { display, textures, ids, lost, shows } = await openRow(t, backend, [RED, RED, RED, RED]);
      const asked = t.mock.fn(() => sleep(30, GL.encodeImage(solid(1, 1, BLUE), 'png')));
      await Promise.all(
        [solid(1, 1, GREEN), asked, null].map((restore, i) => textures.restoreOnLostContext(ids[i], restore)),
      );
      await assert.rejects(textures.restoreOnLostContext(ids[3], solid(2, 1, RED)), {
        code: 'ERR_INVALID_ARGUMENT',
        message: /2x1/,
      });
      await shows(RED, RED, RED, RED);
      for (const count of [1, 2]) {
        await display.loseContext();
        await shows(GREEN, BLUE, CLEAR, RED);
        assert.equal(asked.mock.callCount(), count);
      }
      assert.deepEqual(lost, [ids[2]]);
      await textures.update(ids[0], solid(1, 1, BLUE), { x: 0, y: 0 });
      await display.loseContext();
      await shows(BLUE, BLUE, CLEAR, RED);
    });

    test('a shown texture that had a function outlives its deletion and a loss', async (t) => {
      const { display, textures, ids, shows } = await openRow(t, backend, [RED]);
      await textures.restoreOnLostContext(ids[0], () => solid(1, 1, RED));
      await textures.delete(ids[0]);
      await display.loseContext();
      await shows(RED);
    });

    test('a function that throws, is wrong or is slow loses its texture alone, and a late answer repaints', async (t) => {
      const { display, textures, ids, lost, shows } = await openRow(t, backend, Array(8).fill(RED));
      const answers = [];
      const slow = () => new Promise((resolve) => answers.push(resolve));
      const restores = [assert.fail, () => solid(2, 2, BLUE), () => 'absent.png', () => 7, slow, slow, slow];
      await Promise.all(restores.map((restore, i) => textures.restoreOnLostContext(ids[i], restore)));
      const causes = new Map();
      textures.connect('texture-lost', (id, cause) => causes.set(id, cause?.code));
      await display.loseContext();
      await shows(...Array(7).fill(CLEAR), RED);
      assert.deepEqual(
        ids.slice(0, 5).map((id) => causes.get(id)),
        ['ERR_ASSERTION', 'ERR_INVALID_ARGUMENT', 'ERR_IO', 'ERR_INVALID_ARGUMENT', undefined],
      );
      await assert.rejects(textures.readPixels(ids[0]), /was not restored/);
      assert.deepEqual(
        lost.sort((a, b) => a - b),
        ids.slice(0, 7).sort((a, b) => a - b),
      );
      await textures.update(ids[5], solid(1, 1, GREEN));
      await textures.update(ids[6], solid(1, 1, GREEN), { x: 0, y: 0 });
      for (const answer of answers) answer(solid(1, 1, BLUE));
      await eventually(() => shows(CLEAR, CLEAR, CLEAR, CLEAR, BLUE, GREEN, GREEN, RED));
    });

    test('a failure that comes late is not taken for the cause of a later loss', async (t) => {
      const { display, textures, ids, lost } = await openRow(t, backend, [RED]);
      let fail;
      await textures.restoreOnLostContext(ids[0], () => new Promise((_, reject) => (fail = reject)));
      await display.loseContext();
      await eventually(() => assert.deepEqual(lost, ids));
      fail(new Error('late'));
      await textures.update(ids[0], solid(1, 1, RED));
      await textures.restoreOnLostContext(ids[0], null);
      const signals = [];
      textures.connect('texture-lost', (...values) => signals.push(values));
      await display.loseContext();
      assert.deepEqual(signals, [ids]);
    });

    test('a window keeps its last frame while a function is asked, and a close does not wait for it', async (t) => {
      const sway = await startSway(t, 64, 64);
      const { display, textures, show } = await open(t, backend, { width: 64, height: 64, socket: sway.socket });
      const id = await textures.fromBitmapData(solid(64, 64, RED));
      let answer;
      await textures.restoreOnLostContext(id, () => new Promise((resolve) => (answer = resolve)));
      await show((b) => b.addColor('blue').addTexture(id, 0, 0));
      await eventually(async () => assertPixels(await sway.screenshot(), solid(64, 64, RED)));
      let isLost = false;
      textures.connect('texture-lost', () => (isLost = true));
      await display.loseContext();
      const meanwhile = await sway.screenshot();
      await trace();
      if (!isLost) assertPixels(meanwhile, solid(64, 64, RED));
      answer(solid(64, 64, GREEN));
      await eventually(async () => assertPixels(await sway.screenshot(), solid(64, 64, GREEN)));
      await display.loseContext();
      await display.close();
    });
  });
}

async function loadAndLose({ assert, eventually, GL, noise, same, seededRandom, sleep, stage }, expectation) {
  const { readdirSync, readlinkSync, statSync } = await import('node:fs');
  const { display, textures } = await stage('vulkan');
  const images = Array.from({ length: 12 }, (_, i) => noise(seededRandom(i), 512, 512, true));
  const ids = await Promise.all(
    images.map(async (each, i) =>
      i % 2 ? textures.fromBitmapData(each) : textures.fromBitmap(await GL.encodeImage(each, 'png')),
    ),
  );
  const spills = () =>
    readdirSync('/proc/self/fd')
      .map((fd) => `/proc/self/fd/${fd}`)
      .filter((path) => {
        try {
          return /relume-\w{6} \(deleted\)$/.test(readlinkSync(path));
        } catch {
          return false; // the listing's own
        }
      });
  await (expectation === 'none'
    ? sleep(1500)
    : eventually(async () => assert.ok((await GL.RenderHost.TraceResources()).backupBytesOnDisk > 0)));
  const { backupBytesOnDisk } = await GL.RenderHost.TraceResources();
  assert.equal(backupBytesOnDisk > 0, expectation !== 'none');
  assert.deepEqual(
    spills().map((path) => statSync(path).mode & 0o777),
    expectation === 'none' ? [] : [0o600],
  );
  await sleep(600);
  await display.loseContext();
  for (const [i, id] of ids.entries()) assert.ok(same(await textures.readPixels(id), images[i]));
  await Promise.all(ids.map((id) => textures.delete(id)));
  await eventually(() => assert.deepEqual(spills(), []));
}

test('the spill file is private, has no name, and goes with the last backup', (t) =>
  withFaults(t, loadAndLose, { injects: false, values: ['some'], env: { RELUME_BACKUP_DIR: temporaryFolder(t) } }));

test('a disk that cannot be written loses nothing', (t) =>
  withFaults(t, loadAndLose, { injects: false, values: ['none'], env: { RELUME_BACKUP_DIR: '/proc' } }));

test('a disk that fills up loses nothing', (t) =>
  withFaults(t, loadAndLose, {
    injects: false,
    before: ['prlimit', `--fsize=${3 * MIB}`],
    values: ['some'],
    env: { RELUME_BACKUP_DIR: temporaryFolder(t) },
  }));
