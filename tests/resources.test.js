// Seeing what is held: TraceResources, RELUME_DEBUG=leaks and freeing at once.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as GL from 'relume';
import { RED, solid } from './support/pixels.js';
import { build, open } from './support/renderers.js';
import { assertRuns, BUILD, ROOT, run, temporaryFolder } from './support/system.js';

const trace = () => GL.RenderHost.TraceResources();
const MIB = 2 ** 20;
const ONE_MIB = solid(512, 512, RED);
const inMiB = (bytes) => Math.round(bytes / MIB) + 0;
const backups = async () => inMiB((await trace()).backupBytesInMemory);

test('with no host, and with nothing open, the report is empty', async (t) => {
  const empty = { deviceBytes: 0, backupBytesInMemory: 0, backupBytesOnDisk: 0, resources: [] };
  assert.deepEqual(await trace(), empty);
  const { display, textures, blender } = await open(t, 'vulkan');
  await Promise.all([textures.fromBitmapData(ONE_MIB), blender.capture()]);
  await display.close();
  assert.deepEqual(await trace(), empty);
});

test('every live thing is listed after its owner, with its label and bytes', async (t) => {
  const { display, textures, blender, show } = await open(t, 'cpu', { width: 1024, height: 512, title: 'Menu' });
  const id = await textures.fromBitmapData(ONE_MIB, { label: 'logo 標' });
  await textures.clone(id);
  await (await display.createTextureManager()).fromColor(4096, 4096, 'red');
  await show((b) => b.addTexture(id, 0, 0));
  const critical = await blender.capture();

  const { resources } = await trace();
  const place = (name) => resources.findIndex(({ kind, id }) => `${kind} ${id}` === name);
  assert.deepEqual(
    resources.map(({ kind, owner, label, bytes }) => [kind, place(owner), label, inMiB(bytes)]),
    [
      ['display', -1, 'headless', 0],
      ['surface', 0, 'Menu', 2],
      ['blender', 1, undefined, 0],
      ['texture-manager', 2, undefined, 0],
      ['texture', 3, 'logo 標', 1],
      ['texture', 3, 'logo 標', 0],
      ['texture-manager', 0, undefined, 0],
      ['texture', 6, undefined, 0],
      ['critical-picture', 0, undefined, 0],
    ],
  );
  assert.equal(resources[4].id, id);
  assert.ok(critical.valid);
});

test('captures and clones copy nothing, and keep alive only what has changed since', async (t) => {
  const { textures, blender, show } = await open(t);
  const id = await textures.fromBitmapData(ONE_MIB);
  await show((b) => b.addTexture(id, 0, 0));
  const [first, second, clone] = await Promise.all([blender.capture(), blender.capture(), textures.clone(id)]);
  assert.equal(await backups(), 1);
  await Promise.all([textures.delete(clone), textures.update(id, solid(1, 1, RED), { x: 0, y: 0 })]);
  assert.equal(await backups(), 2);
  first.discardOwnership();
  assert.equal(inMiB((await trace()).resources.at(-1).bytes), 1);
  second.discardOwnership();
  await textures.delete(id);
  assert.equal(inMiB((await trace()).resources.find(({ kind }) => kind === 'blender').bytes), 1);
  await show(() => {});
  assert.equal(await backups(), 0);
});

test('the device holds one copy of a texture for all its windows, clones and pictures, until the last lets go', async (t) => {
  const { display, snap, show, ...own } = await open(t, 'vulkan');
  const warmUp = await own.textures.fromBitmapData(ONE_MIB);
  await show((b) => b.pushOpacity(0.5).addTexture(warmUp, 0, 0).addTexture(warmUp, 0, 0));
  const before = (await trace()).deviceBytes;
  const added = async () => inMiB((await trace()).deviceBytes - before);

  const textures = await display.createTextureManager();
  const id = await textures.fromBitmapData(ONE_MIB);
  const ids = [id, id, await textures.clone(id)];
  const blenders = [];
  for (const each of ids) {
    blenders.push(await (await display.createSurface({ width: 4, height: 4 })).createBlender({ textures }));
    await blenders.at(-1).update(build((b) => b.addTexture(each, 0, 0)));
  }
  const picture = await (await blenders[0].capture()).sanitize();
  const nested = await snap((b) => b.addPicture(picture));
  await show((b) => b.addPicture(nested));
  assert.equal(await added(), 1);
  await Promise.all([textures, ...blenders].map((each) => each.close()));
  assert.equal(await added(), 1);
  await show(() => {});
  assert.equal(await added(), 0);
});

test("a picture's memory can be freed at once, when the scenes that draw it are too", (t) =>
  assertRuns(
    t,
    async (GL) => {
      const display = await GL.RenderHost.Connect('headless', { backend: 'cpu' });
      const blender = await (await display.createSurface({ width: 1, height: 1 })).createBlender();
      // So large that malloc gives it straight back to the system.
      const id = await blender.textures.fromColor(4096, 4096, 'red');
      await blender.textures.draw(id, new GL.SceneBuilder().addColor('blue').build());
      await blender.update(new GL.SceneBuilder().addTexture(id, 0, 0).build());
      const critical = await blender.capture();
      const picture = await critical.sanitize();
      const copy = GL.CkPicture.deserialize(picture.serialize());
      const scene = new GL.SceneBuilder().addPicture(copy).build();
      await blender.close();

      const freed = [critical, copy, picture, scene].map((value) => {
        const before = process.memoryUsage.rss();
        value[Symbol.dispose]();
        return Math.round((before - process.memoryUsage.rss()) / 2 ** 26) + 0;
      });
      console.log(freed.join());
      await display.close();
    },
    /^0,0,1,1\n$/,
  ));

const LEAKY = `import * as GL from '${pathToFileURL(join(ROOT, 'dist/index.mjs'))}';
const display = await GL.RenderHost.Connect('headless');
const surface = await display.createSurface({ width: 1, height: 1, title: 'Menu' });
const blender = await surface.createBlender();
const kept = await blender.textures.fromColor(1, 1, 'red', { label: 'a\\nb\\x1b[2J\\x9b%s é' });
const critical = await blender.capture();
(await blender.capture()).discardOwnership();
(await display.createTextureManager()).close();
blender.textures.delete(await blender.textures.clone(kept)).catch(() => {});
if (process.argv[2] === 'tidy') display.close();
GL.RenderHost.Dispose();
`;

test('RELUME_DEBUG=leaks names what was left, and the line that made it', async (t) => {
  const path = join(temporaryFolder(t), 'leaky.mjs');
  writeFileSync(path, LEAKY);
  const env = { RELUME_DEBUG: 'leaks' };
  const { output } = await run(t, [process.execPath, path], { env });
  assert.deepEqual(
    output
      .replace(/ \d+/g, '')
      .replace(/\n {4}at file:.*leaky\.mjs:(\d+):\d+/g, ' $1')
      .split('\n'),
    [
      "relume: display 'headless' was never closed; it was made 2",
      "relume: surface 'Menu' was never closed; it was made 3",
      'relume: blender was never closed; it was made 4',
      "relume: texture 'a\\x0ab\\x1b[2J\\u009b%s é' was never deleted; it was made 5",
      'relume: critical-picture was never discarded; it was made 6',
      '',
    ],
  );
  assert.deepEqual(await run(t, [process.execPath, path, 'tidy'], { env }), { status: 0, output: '' });
  assert.deepEqual(await run(t, [process.execPath, path]), { status: 0, output: '' });
});

test("in C it gives a backtrace that starts in the application's code", async (t) => {
  const { output } = await run(t, [join(BUILD, 'tests/leaky')], { env: { RELUME_DEBUG: 'leaks' } });
  assert.match(output, /^relume: display 1 'headless' was never closed; it was made\n {4}at \S*leaky\(/);
});
