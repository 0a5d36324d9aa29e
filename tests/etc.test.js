// ETC blocks on a device that samples them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as GL from 'relume';
import { randomBlocks, writeAtf } from './support/atf.js';
import { assertPixels, crop } from './support/pixels.js';
import { open } from './support/renderers.js';
import { eventually, needs, seededRandom, SWIFTSHADER } from './support/system.js';

process.env.VK_ICD_FILENAMES = SWIFTSHADER;

function randomFile(family, format, width, height, levels = 1) {
  const random = seededRandom(format);
  const face = Array.from({ length: levels }, (_, i) => ({
    [family]: randomBlocks(random, family, width >> i, height >> i, format === 5),
  }));
  return writeAtf({ width, height, format, faces: [face] });
}

for (const [family, format, name] of [
  ['etc1', 3, 'etc2'],
  ['etc1', 5, 'etc2a'],
  ['etc2', 3, 'etc2'],
  ['etc2', 5, 'etc2a'],
]) {
  const what = `${family} in format ${format}`;

  test(`${what} is drawn as on the CPU, at every level and after a loss`, needs(SWIFTSHADER), async (t) => {
    const size = { width: 250, height: 64 };
    const stages = [await open(t, 'cpu', size), await open(t, 'vulkan', size)];
    const [cpu, vulkan] = await Promise.all(
      stages.map(async ({ textures, draw }) => {
        const id = await textures.fromAtfData(randomFile(family, format, 128, 64, 7));
        assert.equal((await textures.info(id)).format, name);
        return draw((b) => {
          b.addTexture(id, 0, 0);
          [50, 30, 15, 8, 4, 2].forEach((width, i) => b.addTexture(id, 130 + (i % 2) * 60, i * 12, width, width / 2));
        });
      }),
    );
    assertPixels(crop(vulkan, 0, 0, 128, 64), crop(cpu, 0, 0, 128, 64));
    assertPixels(vulkan, cpu, 2);
    const { display, blender } = stages[1];
    await display.loseContext();
    assertPixels(await blender.readPixels(), vulkan);
    assert.equal((await display.stats()).surfaces[0].backend, 'vulkan');
  });

  test(`${what} stays compressed, and is read back from the device and stored`, needs(SWIFTSHADER), async (t) => {
    const file = randomFile(family, format, 1024, 512);
    const { textures, draw, snap } = await open(t, 'vulkan', { width: 64, height: 64 });
    const id = await textures.fromAtfData(file, { handleLostContext: false });
    const frame = await draw((b) => b.addTexture(id, -900, -440));
    // Blocks leave system memory only for a device that holds them as blocks.
    await eventually(async () => assert.equal((await GL.RenderHost.TraceResources()).backupBytesInMemory, 0));
    const stored = GL.CkPicture.deserialize((await snap((b) => b.addTexture(id, -900, -440))).serialize());
    assertPixels(await draw((b) => b.addPicture(stored)), frame);
  });
}
